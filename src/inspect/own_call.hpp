// A call of one of the extension's functions in an expression, which is never run.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// With defaults filled in and named arguments in their places.
class OwnCall {
 public:
  // If `node` is something else, the result is() no function.
  OwnCall(Node* node, Oid extension_schema);

  bool is(std::string_view name) const { return !name_.empty() && name_ == name; }
  Node* argument(int index) const { return static_cast<Node*>(list_nth(arguments_, index)); }
  bool is_constant(int index) const { return constant(index) != nullptr; }

  // Empty, or null, unless the argument is a constant other than NULL.
  std::optional<Datum> value(int index) const;
  const char* string(int index) const;

 private:
  const Const* constant(int index) const;

  std::string_view name_;
  List* arguments_ = NIL;
};

Node* without_casts(Node* node);

}  // namespace idgen
