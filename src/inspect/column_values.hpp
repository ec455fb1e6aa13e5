// A column's values as their generator made them, whatever cast or mask they have been through.
// What a generator could not have made is left out.
#pragma once

#include "core/id.hpp"
#include "inspect/id_column.hpp"

namespace idgen {

// Sees values in any order. Returns the highest lower value that still matters to it, if any, so
// that an index can pass over the rest.
using NumberSearch = FunctionRef<std::optional<std::int64_t>(std::int64_t value)>;
using IdSearch = FunctionRef<std::optional<std::uint64_t>(Id id)>;

void search_numbers(const IdColumn& column, std::int64_t lowest, std::int64_t highest,
                    NumberSearch see);

// The bounds and the search's result are ordinals.
void search_ids(const IdColumn& column, std::uint64_t lowest, std::uint64_t highest, IdSearch see);

}  // namespace idgen
