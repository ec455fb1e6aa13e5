// A user's condition on a table's rows.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// Resolves names by the caller's search_path. Raises an error unless the text is one boolean
// expression that a trigger's WHEN could hold, and that means the same once it is written out.
Node* parse_condition(Relation table, const char* text);

// As SQL on a trigger's NEW row, for the present search_path.
const char* condition_on_new_row(Relation table, Node* condition);

}  // namespace idgen
