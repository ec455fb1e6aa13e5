// The table of generator kinds. Each file in kinds/ adds its own row, and nothing else names a
// kind.
#pragma once

#include "core/function_ref.hpp"
#include "core/id.hpp"
#include "inspect/own_call.hpp"

namespace idgen {

class Findings;
class Generator;
class Survey;
struct GeneratorKind;
struct IdColumn;
struct Use;

// One generator, as a call names it.
struct GeneratorCall {
  const GeneratorKind* kind = nullptr;
  const char* name = nullptr;  // the same for all calls of one generator
  Oid sequence = InvalidOid;
  const char* format = nullptr;           // null if it is not a valid constant
  const char* zone = nullptr;             // likewise
  std::optional<ClassNumber> id_class{};  // empty likewise
};

enum class Values : std::uint8_t { kIds, kNumbers, kFormatted };

using AddUse = FunctionRef<void(const Use& use)>;

struct GeneratorKind {
  const char* name;
  int rank;  // its place in what users are shown
  Values values;
  std::array<std::string_view, 2> functions;

  // Empty unless constants name the generator.
  std::optional<GeneratorCall> (*identify)(const OwnCall& call);

  // Adds the uses that no default shows.
  void (*add_other_uses)(std::span<const IdColumn> columns, AddUse add);

  const Generator* (*make)(std::span<const Use> uses, const Survey& survey);

  // The findings that belong to no one generator, if there can be any.
  void (*check)(const Survey& survey, const Findings& findings) = nullptr;

  // For the kind that a sequence is taken for if a column owns it.
  std::optional<GeneratorCall> (*identify_owned)(Oid sequence) = nullptr;
};

// A static one enters its kind in the table as the library loads.
class ListedKind {
 public:
  explicit ListedKind(const GeneratorKind& kind) : kind_(kind), next_(first_) { first_ = this; }

  static void for_each(FunctionRef<void(const GeneratorKind&)> visit) {
    for (const ListedKind* row = first_; row != nullptr; row = row->next_) visit(row->kind_);
  }

 private:
  static inline const ListedKind* first_ = nullptr;

  const GeneratorKind& kind_;
  const ListedKind* next_;
};

}  // namespace idgen
