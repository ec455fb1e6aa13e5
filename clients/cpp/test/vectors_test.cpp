#include <fstream>
#include <nlohmann/json.hpp>

#include "fixture.hpp"

namespace idgen {
namespace {

using nlohmann::json;

json vectors(const char* group) { return json::parse(std::ifstream(IDGEN_VECTORS)).at(group); }

std::string field(const json& vector, const char* name) { return vector.at(name); }

Id id_of(const json& vector) {
  return make_id(vector.at("session"), vector.at("counter"), IdClass(field(vector, "class")));
}

TEST(Vectors, PartsPrintWithBothFills) {
  for (const json& vector : vectors("ids")) {
    const IdText url = print_id(id_of(vector), Fill::kZero);
    EXPECT_EQ(to_string(id_of(vector)), field(vector, "text"));
    EXPECT_EQ(std::string(url.begin(), url.end()), field(vector, "url"));
  }
}

TEST(Vectors, BothFillsReadBack) {
  for (const json& vector : vectors("ids")) {
    for (const char* form : {"text", "url"}) {
      const Result<Id> id = parse_id(field(vector, form));
      ASSERT_TRUE(id) << vector;
      EXPECT_EQ(vector.at("session"), id->session());
      EXPECT_EQ(vector.at("counter"), id->counter());
      EXPECT_EQ(vector.at("class_number"), id->class_number);
      EXPECT_EQ(vector.at("node"), id->node());
    }
  }
}

TEST(Vectors, IdsAreInOrder) {
  const json ids = vectors("ids");
  for (std::size_t i = 1; i < ids.size(); ++i) EXPECT_LT(id_of(ids[i - 1]), id_of(ids[i]));
}

TEST(Vectors, OtherSpellings) {
  for (const json& vector : vectors("spellings")) {
    const Result<Id> id = parse_id(field(vector, "input"));
    ASSERT_TRUE(id) << vector;
    EXPECT_EQ(to_string(*id), field(vector, "text"));
  }
}

TEST(Vectors, Classes) {
  for (const json& vector : vectors("classes")) {
    const IdClass id_class(field(vector, "input"));
    EXPECT_EQ(vector.at("class_number"), id_class.number());
    EXPECT_TRUE(to_string(make_id(1, 0, id_class)).ends_with(field(vector, "suffix"))) << vector;
  }
}

TEST(Vectors, BadInputIsRefused) {
  for (const json& vector : vectors("bad_ids")) {
    EXPECT_FALSE(parse_id(field(vector, "input"))) << vector;
  }
  for (const json& vector : vectors("bad_classes")) {
    EXPECT_EQ(sqlstate_of([&] { IdClass{field(vector, "input")}; }), "22P02") << vector;
  }
  for (const json& vector : vectors("bad_parts")) {
    EXPECT_EQ(sqlstate_of([&] { id_of(vector); }), "22003") << vector;
  }
}

}  // namespace
}  // namespace idgen
