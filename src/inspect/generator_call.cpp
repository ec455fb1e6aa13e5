#include "inspect/generator_call.hpp"

#include "core/serial_format.hpp"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

Node* without_casts(Node* node) {
  for (;;) {
    if (IsA(node, RelabelType)) {
      node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
    } else if (IsA(node, CoerceViaIO)) {
      node = reinterpret_cast<Node*>(castNode(CoerceViaIO, node)->arg);
    } else if (IsA(node, CoerceToDomain)) {
      node = reinterpret_cast<Node*>(castNode(CoerceToDomain, node)->arg);
    } else if (IsA(node, FuncExpr) &&
               (castNode(FuncExpr, node)->funcformat == COERCE_IMPLICIT_CAST ||
                castNode(FuncExpr, node)->funcformat == COERCE_EXPLICIT_CAST)) {
      node = static_cast<Node*>(linitial(castNode(FuncExpr, node)->args));
    } else {
      return node;
    }
  }
}

// A call of one of the extension's functions, with defaults filled in and names resolved.
class OwnCall {
 public:
  OwnCall(Node* node, Oid schema) {
    if (!IsA(node, FuncExpr)) return;
    const FuncExpr* call = castNode(FuncExpr, node);
    if (get_func_namespace(call->funcid) != schema ||
        getExtensionOfObject(ProcedureRelationId, call->funcid) !=
            get_extension_oid("idgen", false)) {
      return;
    }
    name_ = get_func_name(call->funcid);
    HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->funcid));
    arguments_ = expand_function_arguments(call->args, false, call->funcresulttype, function);
    ReleaseSysCache(function);
  }

  bool is(std::string_view name) const { return name_ == name; }
  int argument_count() const { return list_length(arguments_); }
  Node* argument(int index) const { return static_cast<Node*>(list_nth(arguments_, index)); }

  Const* constant(int index) const {
    Node* node = argument(index);
    if (IsA(node, RelabelType)) {
      node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
    }
    return IsA(node, Const) ? castNode(Const, node) : nullptr;
  }

  // 0 unless the argument is a constant other than NULL.
  Datum value(int index) const {
    const Const* found = constant(index);
    return found == nullptr || found->constisnull ? 0 : found->constvalue;
  }

  const char* string(int index) const {
    return value(index) == 0 ? nullptr : TextDatumGetCString(value(index));
  }

 private:
  std::string_view name_;
  List* arguments_ = NIL;
};

std::optional<GeneratorKind> kind_of(const OwnCall& call) {
  if (call.is("idgen_next")) return GeneratorKind::kHighLow;
  if (call.is("idgen_snowflake")) return GeneratorKind::kSnowflake;
  if (call.is("idgen_incr") || call.is("idgen_segment")) return GeneratorKind::kCounter;
  if (call.is("idgen_serial")) return GeneratorKind::kSerial;
  if (call.is("idgen_gapless")) return GeneratorKind::kGapless;
  return std::nullopt;
}

bool is_formatted(GeneratorKind kind) {
  return kind == GeneratorKind::kSerial || kind == GeneratorKind::kGapless;
}

std::optional<GeneratorCall> identify(const OwnCall& call, GeneratorKind kind) {
  GeneratorCall found{.kind = kind};
  if (kind == GeneratorKind::kHighLow) return found;
  if (call.value(0) == 0) return std::nullopt;

  if (kind == GeneratorKind::kSnowflake) {
    const Result<Layout> layout = Layout::parse(call.string(0));
    if (!layout) return std::nullopt;
    found.layout = *layout;
  } else if (kind == GeneratorKind::kGapless) {
    found.series = call.string(0);
  } else {
    found.sequence = DatumGetObjectId(call.value(0));
  }
  if (is_formatted(kind)) {
    const char* format = call.string(1);
    if (format != nullptr && SerialFormat::parse(format)) found.format = format;
    found.zone = call.string(2);
  }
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
  walk.found.draws_uuid |= call.is("idgen_uuid4") || call.is("idgen_uuid7");
  walk.found.masks_id |= call.is("idgen_mask");
  if (const auto kind = kind_of(call)) {
    walk.found.draws_stored_state = true;
    if (const auto named = identify(call, *kind)) walk.found.calls.push_back(*named);
  }
  return expression_tree_walker(node, Walker{collect_calls}, context);
}

// False unless all that the mask needs is constant.
bool note_mask(const OwnCall& mask, ColumnDefault& found) {
  const char* arguments = "";
  for (int index = 1; index < mask.argument_count(); ++index) {
    if (mask.constant(index) == nullptr) return false;
    arguments =
        psprintf("%s, %s", arguments, deparse_expression(mask.argument(index), NIL, false, true));
  }
  found.mask_arguments = arguments;
  const int digits = mask.is("idgen_mask_bigint") ? DatumGetInt32(mask.value(2)) : 0;
  if (digits > 0) found.mask_maximum = largest_with_digits(digits);
  return true;
}

bool is_plain(Node* expression, Oid schema, ColumnDefault& found) {
  OwnCall call(without_casts(expression), schema);
  const bool masks_id = call.is("idgen_mask");
  const bool masks_number = call.is("idgen_mask_bigint");
  if ((masks_id || masks_number) && !note_mask(call, found)) return false;
  if (masks_id || masks_number || call.is("idgen_url")) {
    call = OwnCall(without_casts(call.argument(0)), schema);
  }
  const auto kind = kind_of(call);
  const auto named = kind ? identify(call, *kind) : std::nullopt;
  if (!named) return false;
  if (is_formatted(*kind)) return named->format != nullptr && found.mask_arguments == nullptr;
  return *kind == GeneratorKind::kHighLow ? !masks_number : !masks_id;
}

}  // namespace

ColumnDefault analyse_default(Node* expression, Oid extension_schema) {
  Walk walk{extension_schema, {}};
  collect_calls(expression, &walk);
  ColumnDefault& found = walk.found;
  found.is_plain =
      found.calls.end() - found.calls.begin() == 1 && is_plain(expression, extension_schema, found);
  return found;
}

}  // namespace idgen
