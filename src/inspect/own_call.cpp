#include "inspect/own_call.hpp"

extern "C" {
#include "access/htup_details.h"
#include "catalog/dependency.h"
#include "catalog/pg_proc.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {

OwnCall::OwnCall(Node* node, Oid extension_schema) {
  if (!IsA(node, FuncExpr)) return;
  const FuncExpr* call = castNode(FuncExpr, node);
  if (get_func_namespace(call->funcid) != extension_schema ||
      getExtensionOfObject(ProcedureRelationId, call->funcid) !=
          get_extension_oid("idgen", false)) {
    return;
  }
  HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->funcid));
  if (function == nullptr) return;
  name_ = pstrdup(NameStr(reinterpret_cast<Form_pg_proc>(GETSTRUCT(function))->proname));
  arguments_ = expand_function_arguments(call->args, false, call->funcresulttype, function);
  ReleaseSysCache(function);
}

const Const* OwnCall::constant(int index) const {
  Node* node = argument(index);
  if (IsA(node, RelabelType)) node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
  return IsA(node, Const) ? castNode(Const, node) : nullptr;
}

std::optional<Datum> OwnCall::value(int index) const {
  const Const* found = constant(index);
  if (found == nullptr || found->constisnull) return std::nullopt;
  return found->constvalue;
}

const char* OwnCall::string(int index) const {
  const std::optional<Datum> datum = value(index);
  return datum ? TextDatumGetCString(*datum) : nullptr;
}

Node* without_casts(Node* node) {
  for (;;) {
    if (IsA(node, RelabelType)) {
      node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
    } else if (IsA(node, CoerceViaIO)) {
      node = reinterpret_cast<Node*>(castNode(CoerceViaIO, node)->arg);
    } else if (IsA(node, CollateExpr)) {
      node = reinterpret_cast<Node*>(castNode(CollateExpr, node)->arg);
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

}  // namespace idgen
