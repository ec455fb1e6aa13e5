#include "inspect/column_default.hpp"

extern "C" {
#include "nodes/nodeFuncs.h"
}

namespace idgen {
namespace {

const GeneratorKind* kind_of(const OwnCall& call) {
  const GeneratorKind* found = nullptr;
  ListedKind::for_each([&](const GeneratorKind& kind) {
    if (std::ranges::any_of(kind.functions, [&](auto name) { return call.is(name); }))
      found = &kind;
  });
  return found;
}

struct Walk {
  Oid schema;
  ColumnDefault found;
};

bool collect_calls(Node* node, void* context) {
  if (node == nullptr) return false;
  Walk& walk = *static_cast<Walk*>(context);
  const OwnCall call(node, walk.schema);
  for (const char* name :
       {"idgen_uuid4", "idgen_uuid7", "idgen_typeid", "idgen_ulid", "idgen_nanoid"})
    walk.found.draws_stateless |= call.is(name);
  walk.found.masks_id |= call.is("idgen_mask");
  if (const GeneratorKind* kind = kind_of(call)) {
    walk.found.draws_stored_state = true;
    if (const auto named = kind->identify(call)) walk.found.calls.push_back(*named);
  }
  return expression_tree_walker(node, Walker{collect_calls}, context);
}

// Empty unless `call` is a mask, and all that it needs is constant.
std::optional<Mask> mask_in(const OwnCall& call) {
  if (call.is("idgen_mask") && call.value(1)) {
    return Mask{Values::kIds, call.string(1), std::nullopt, ""};
  }
  if (call.is("idgen_mask_bigint") && call.value(1) && call.is_constant(2) && call.value(3)) {
    const auto digits = call.value(2) ? std::optional(DatumGetInt32(*call.value(2))) : std::nullopt;
    return Mask{Values::kNumbers, call.string(1), digits, call.string(3)};
  }
  if (call.is("idgen_mask_code") && call.value(1) && call.value(3)) {
    const int length = DatumGetInt32(call.value(2).value_or(0));
    if (length < kShortestCode || length > kLongestCode) return std::nullopt;
    return Mask{Values::kNumbers, call.string(1), std::nullopt, call.string(3), length};
  }
  return std::nullopt;
}

}  // namespace

ColumnDefault analyse_default(Node* expression, Oid extension_schema) {
  Walk walk{extension_schema, {}};
  collect_calls(expression, &walk);
  ColumnDefault& found = walk.found;
  if (found.calls.size() != 1) return found;

  OwnCall call(without_casts(expression), extension_schema);
  const auto unwrap = [&] { call = OwnCall(without_casts(call.argument(0)), extension_schema); };
  const bool is_url = call.is("idgen_url");
  if (is_url) unwrap();
  const std::optional<Mask> mask = mask_in(call);
  if (mask) unwrap();
  const GeneratorKind* kind = kind_of(call);
  found.is_plain = kind != nullptr && kind->identify(call) &&
                   (!mask || mask->values == kind->values) &&
                   (kind->values != Values::kFormatted || found.calls.begin()->format != nullptr);
  if (found.is_plain) found.mask = mask;
  found.is_url = found.is_plain && is_url && !mask && kind->values == Values::kIds;
  return found;
}

ColumnDefault drawn_from(Oid owned_sequence) {
  ColumnDefault found{.calls = {}, .mask = {}, .is_owned = true};
  ListedKind::for_each([&](const GeneratorKind& kind) {
    if (kind.identify_owned == nullptr) return;
    if (const auto call = kind.identify_owned(owned_sequence)) found.calls.push_back(*call);
  });
  found.is_plain = found.draws_stored_state = !found.calls.empty();
  return found;
}

}  // namespace idgen
