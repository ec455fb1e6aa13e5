// Short forms for running SQL from C++, between SPI_connect and SPI_finish.
#pragma once

#include "core/function_ref.hpp"
#include "pg/server.hpp"

extern "C" {
#include "executor/spi.h"
}

namespace idgen {

class SpiRow {
 public:
  SpiRow(HeapTuple tuple, TupleDesc columns) : tuple_(tuple), columns_(columns) {}

  // Columns are numbered from 1.
  std::optional<Datum> nullable(int column) const {
    bool is_null = false;
    const Datum value = SPI_getbinval(tuple_, columns_, column, &is_null);
    return is_null ? std::nullopt : std::optional(value);
  }

  // A NULL is 0, or a null pointer.
  Datum datum(int column) const { return nullable(column).value_or(0); }
  char* text(int column) const { return SPI_getvalue(tuple_, columns_, column); }

 private:
  HeapTuple tuple_;
  TupleDesc columns_;
};

// These visit rows in the caller's memory context, which stays flat. The first closes the cursor.
void for_each_row(Portal cursor, FunctionRef<void(SpiRow)> visit);
void for_each_row(const char* query, FunctionRef<void(SpiRow)> visit);

// A statement that is planned on its first run. It must be static.
class Statement {
 public:
  constexpr Statement(const char* text, std::span<const Oid> types) : text_(text), types_(types) {}

  // Its first row, if any, which lasts until SPI_finish. By default the isolation level chooses the
  // snapshot.
  std::optional<SpiRow> run(std::span<const Datum> values, Snapshot snapshot = InvalidSnapshot);

 private:
  const char* text_;
  std::span<const Oid> types_;
  SPIPlanPtr plan_ = nullptr;
};

}  // namespace idgen
