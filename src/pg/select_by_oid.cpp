#include "pg/select_by_oid.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/pquery.h"
#include "tcop/tcopprot.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

Expr* condition_on(Node* value, const Comparison& comparison) {
  const Oid collation = exprCollation(value);
  Oid left_type = InvalidOid;
  Oid right_type = InvalidOid;
  op_input_types(comparison.op, &left_type, &right_type);
  auto* left = reinterpret_cast<Expr*>(value);
  if (exprType(value) != left_type) {
    left = reinterpret_cast<Expr*>(
        makeRelabelType(left, left_type, -1, collation, COERCE_IMPLICIT_CAST));
  }
  const Oid type = comparison.type;
  Const* right = makeConst(type, -1, get_typcollation(type), get_typlen(type), comparison.bound,
                           false, get_typbyval(type));
  return make_opclause(comparison.op, BOOLOID, false, left, reinterpret_cast<Expr*>(right),
                       InvalidOid, collation);
}

Query* build_query(Relation table, std::span<const AttrNumber> columns,
                   std::span<const Comparison> conditions) {
  ParseState* parser = make_parsestate(nullptr);
  ParseNamespaceItem* from =
      addRangeTableEntryForRelation(parser, table, AccessShareLock, nullptr,
                                    table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE, true);
  addNSItemToQuery(parser, from, true, false, true);
  const auto name_of = [table](AttrNumber column) {
    return pstrdup(NameStr(TupleDescAttr(RelationGetDescr(table), column - 1)->attname));
  };
  // This also notes the privilege that the column needs.
  const auto value_of = [&](AttrNumber column) {
    return scanNSItemForColumn(parser, from, 0, name_of(column), -1);
  };

  Query* query = makeNode(Query);
  query->commandType = CMD_SELECT;
  query->canSetTag = true;
  for (const AttrNumber column : columns) {
    const auto place = static_cast<AttrNumber>(list_length(query->targetList) + 1);
    query->targetList = lappend(
        query->targetList,
        makeTargetEntry(reinterpret_cast<Expr*>(value_of(column)), place, name_of(column), false));
  }
  List* all = NIL;
  for (const Comparison& one : conditions)
    all = lappend(all, condition_on(value_of(one.column), one));
  query->jointree = makeFromExpr(
      parser->p_joinlist, all == NIL ? nullptr : reinterpret_cast<Node*>(make_ands_explicit(all)));
  take_range_table(query, parser);
  return query;
}

}  // namespace

void select_by_oid(Relation table, std::span<const AttrNumber> columns,
                   std::span<const Comparison> conditions, RowSecurity security,
                   FunctionRef<void(SpiRow)> visit) {
  SPI_connect();
  Query* query = build_query(table, columns, conditions);
  if (security == RowSecurity::kApplied) query = linitial_node(Query, QueryRewrite(query));

  constexpr const char* kLabel = "/* idgen reads a table */";
  PlannedStmt* plan = plan_query(query, kLabel, CURSOR_OPT_NO_SCROLL);
  Portal cursor = CreateNewPortal();
  PortalDefineQuery(cursor, nullptr, kLabel, CMDTAG_SELECT, lappend(NIL, plan), nullptr);
  PortalStart(cursor, nullptr, 0, GetActiveSnapshot());
  for_each_row(cursor, visit);
  SPI_finish();
}

}  // namespace idgen
