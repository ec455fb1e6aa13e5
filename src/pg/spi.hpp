// Short forms for running SQL from C++, between SPI_connect and SPI_finish.
#pragma once

#include "pg/server.hpp"

extern "C" {
#include "executor/spi.h"
}

namespace idgen {

class SpiRow {
 public:
  SpiRow(HeapTuple tuple, TupleDesc columns) : tuple_(tuple), columns_(columns) {}

  // Columns are numbered from 1. A NULL is 0, or a null pointer.
  Datum datum(int column) const {
    bool is_null = false;
    const Datum value = SPI_getbinval(tuple_, columns_, column, &is_null);
    return is_null ? 0 : value;
  }
  char* text(int column) const { return SPI_getvalue(tuple_, columns_, column); }

 private:
  HeapTuple tuple_;
  TupleDesc columns_;
};

// Calls visit(SpiRow) for each row, in the caller's memory context. Memory stays flat.
template <class Visit>
void for_each_row(const char* query, const Visit& visit) {
  constexpr long kBatch = 1000;
  MemoryContext context = CurrentMemoryContext;
  Portal cursor = SPI_cursor_open_with_args(nullptr, query, 0, nullptr, nullptr, nullptr, false,
                                            CURSOR_OPT_NO_SCROLL);
  for (std::uint64_t count = kBatch; count == kBatch;) {
    SPI_cursor_fetch(cursor, true, kBatch);
    SPITupleTable* rows = SPI_tuptable;
    count = SPI_processed;
    MemoryContextSwitchTo(context);
    for (HeapTuple tuple : std::span(rows->vals, count)) visit(SpiRow(tuple, rows->tupdesc));
    SPI_freetuptable(rows);
  }
  SPI_cursor_close(cursor);
}

inline const char* sql_number(std::int64_t value) {
  return psprintf("'" INT64_FORMAT "'::bigint", value);
}

}  // namespace idgen
