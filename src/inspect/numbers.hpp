// The serial and gapless numbers in a column, read back with their format.
#pragma once

#include "core/serial_format.hpp"
#include "inspect/id_column.hpp"
#include "store/gapless/gapless.hpp"

namespace idgen {

struct NumberSource {
  const IdColumn& column;
  const char* series;  // to which a numbered column adds its per columns
  const char* format;
};

// The visitor's memory context is reset after each number. Other nodes' numbers are left out, and
// so may those be whose period is before `first`.
using NumberVisitor =
    FunctionRef<void(std::string_view series, Serial serial, std::string_view text)>;
void read_numbers(const NumberSource& source, NumberVisitor visit, Period first = 0);

// If the column has values, and no node could have printed any of them.
void warn_if_nothing_matches(const NumberSource& source);

// Visits the counts of all its series, in order.
void for_each_count_of(const Numbering& numbering, CountVisitor visit);

}  // namespace idgen
