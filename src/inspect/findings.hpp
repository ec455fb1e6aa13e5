// The findings of idgen_check.
//
// A fix may be run by a superuser as it is printed. So it makes no far move, changes no role, and
// keeps users' names out of its comments, which a line break in a name would end.
#pragma once

#include "pg/call.hpp"

namespace idgen {

class Findings {
 public:
  explicit Findings(FunctionCallInfo fcinfo) : rows_(fcinfo) {}

  void error(const char* object, const char* problem, const char* fix) const {
    add("error", object, problem, fix);
  }
  void warning(const char* object, const char* problem, const char* fix) const {
    add("warning", object, problem, fix);
  }
  void add(const char* severity, const char* object, const char* problem,
           std::string_view fix) const;
  void add_rows_of(const char* query) const;

 private:
  RowSet rows_;
};

// Stored time never goes back, so the clock must come to it. `moment` is SQL.
const char* waiting_statement(const char* moment);

void check_database(const Findings& findings);

}  // namespace idgen
