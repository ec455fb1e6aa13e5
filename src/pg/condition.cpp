#include "pg/condition.hpp"

#include "pg/call.hpp"

extern "C" {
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
void point_into(void* text) {
  if (const int position = geterrposition(); position > 0) {
    errposition(0);
    internalerrposition(position);
    internalerrquery(static_cast<const char*>(text));
  }
}

// That mode reads all that may follow SELECT.
Node* parse_one_expression(const char* text) {
  Node* statement = linitial_node(RawStmt, raw_parser(text, RAW_PARSE_PLPGSQL_EXPR))->stmt;
  SelectStmt* bare = makeNode(SelectStmt);
  bare->targetList = castNode(SelectStmt, statement)->targetList;
  if (!equal(bare, statement) || list_length(bare->targetList) != 1 ||
      linitial_node(ResTarget, bare->targetList)->name != nullptr) {
    ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
            errmsg("condition \"%s\" is not one expression", quotable(text)));
  }
  return linitial_node(ResTarget, bare->targetList)->val;
}

}  // namespace

Node* parse_condition(Relation table, const char* text) {
  ErrorContextCallback context{error_context_stack, point_into, const_cast<char*>(text)};
  error_context_stack = &context;
  ParseState* parser = make_parsestate(nullptr);
  parser->p_sourcetext = text;
  addNSItemToQuery(
      parser, addRangeTableEntryForRelation(parser, table, AccessShareLock, nullptr, false, false),
      false, true, true);
  Node* condition = coerce_to_boolean(
      parser, transformExpr(parser, parse_one_expression(text), EXPR_KIND_TRIGGER_WHEN),
      "only_when");
  assign_expr_collations(parser, condition);
  error_context_stack = context.previous;
  return condition;
}

const char* condition_on_new_row(Relation table, Node* condition) {
  return deparse_expression(condition, deparse_context_for("new", RelationGetRelid(table)), true,
                            false);
}

}  // namespace idgen
