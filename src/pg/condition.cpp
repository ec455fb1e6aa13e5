#include "pg/condition.hpp"

#include "pg/call.hpp"

extern "C" {
#include "catalog/pg_namespace.h"
#include "catalog/pg_operator.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "parser/parse_expr.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "utils/ruleutils.h"
}

namespace idgen {
namespace {

// Positions in errors are in the condition, not in the statement that passed it.
void point_into(void* clause) {
  if (const int position = geterrposition(); position > 0) {
    errposition(0);
    internalerrposition(position);
    internalerrquery(static_cast<const char*>(clause));
  }
}

// That mode reads all that may follow SELECT. Only a WHERE clause is sure to be an expression: a
// target can also be *, which the server's analysis of expressions does not expect.
Node* parse_where_clause(const char* clause) {
  Node* statement = linitial_node(RawStmt, raw_parser(clause, RAW_PARSE_PLPGSQL_EXPR))->stmt;
  SelectStmt* bare = makeNode(SelectStmt);
  bare->whereClause = castNode(SelectStmt, statement)->whereClause;
  return equal(bare, statement) ? bare->whereClause : nullptr;
}

Oid schema_of_operator(Oid op) {
  return GetSysCacheOid1(OPEROID, Anum_pg_operator_oprnamespace, ObjectIdGetDatum(op));
}

bool is_foreign_operator(void* node) {
  return (IsA(node, OpExpr) || IsA(node, DistinctExpr) || IsA(node, NullIfExpr)) &&
         schema_of_operator(static_cast<OpExpr*>(node)->opno) != PG_CATALOG_NAMESPACE;
}

// These forms have no place for an operator's schema. Read again, as by a restore, they would fail
// or get another operator, such as text's for citext's.
bool loses_an_operator(Node* node, void* context) {
  if (node == nullptr) return false;
  if ((IsA(node, DistinctExpr) || IsA(node, NullIfExpr)) && is_foreign_operator(node)) return true;
  if (IsA(node, CaseExpr) && castNode(CaseExpr, node)->arg != nullptr) {
    List* cases = castNode(CaseExpr, node)->args;
    for (int i = 0; i < list_length(cases); ++i) {
      if (is_foreign_operator(list_nth_node(CaseWhen, cases, i)->expr)) return true;
    }
  }
  if (IsA(node, RowCompareExpr)) {
    List* operators = castNode(RowCompareExpr, node)->opnos;
    for (int i = 1; i < list_length(operators); ++i) {
      if (schema_of_operator(list_nth_oid(operators, i)) !=
          schema_of_operator(linitial_oid(operators)))
        return true;
    }
  }
  return expression_tree_walker(node, Walker{loses_an_operator}, context);
}

}  // namespace

Node* parse_condition(Relation table, const char* text) {
  char* clause = psprintf("WHERE %s", text);
  ErrorContextCallback context{error_context_stack, point_into, clause};
  error_context_stack = &context;
  Node* expression = parse_where_clause(clause);
  if (expression == nullptr) {
    ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
            errmsg("condition \"%s\" is not one expression", quotable(text)));
  }
  ParseState* parser = make_parsestate(nullptr);
  parser->p_sourcetext = clause;
  addNSItemToQuery(
      parser, addRangeTableEntryForRelation(parser, table, AccessShareLock, nullptr, false, false),
      false, true, true);
  Node* condition = coerce_to_boolean(
      parser, transformExpr(parser, expression, EXPR_KIND_TRIGGER_WHEN), "only_when");
  assign_expr_collations(parser, condition);
  error_context_stack = context.previous;
  if (loses_an_operator(condition, nullptr)) {
    ereport(
        ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
        errmsg("condition \"%s\" would not keep its operators in a trigger", quotable(text)),
        errhint("Compare with =, <> or IN, in place of IS DISTINCT FROM, NULLIF, CASE x WHEN or "
                "a comparison of rows."));
  }
  return condition;
}

const char* condition_on_new_row(Relation table, Node* condition) {
  return deparse_expression(condition, deparse_context_for("new", RelationGetRelid(table)), true,
                            false);
}

}  // namespace idgen
