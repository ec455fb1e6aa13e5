// The gapless numbers that were given out and that no row has.
#pragma once

#include "core/function_ref.hpp"
#include "pg/series_map.hpp"

namespace idgen {

// With the caller's privileges, between begin_inspecting and SPI_finish. Visits them in order.
void find_holes(Oid table, AttrNumber column,
                FunctionRef<void(SeriesPeriod where, std::int64_t first, std::int64_t last)> visit);

}  // namespace idgen
