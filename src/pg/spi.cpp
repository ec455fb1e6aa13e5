#include "pg/spi.hpp"

namespace idgen {

void for_each_row(Portal cursor, FunctionRef<void(SpiRow)> visit) {
  constexpr long kBatch = 1000;
  MemoryContext context = CurrentMemoryContext;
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

void for_each_row(const char* query, FunctionRef<void(SpiRow)> visit) {
  MemoryContext context = CurrentMemoryContext;
  Portal cursor = SPI_cursor_open_with_args(nullptr, query, 0, nullptr, nullptr, nullptr, false,
                                            CURSOR_OPT_NO_SCROLL);
  MemoryContextSwitchTo(context);
  for_each_row(cursor, visit);
}

std::optional<SpiRow> Statement::run(std::span<const Datum> values, Snapshot snapshot) {
  Assert(values.size() == types_.size());
  if (plan_ == nullptr) {
    SPIPlanPtr plan =
        SPI_prepare(text_, static_cast<int>(types_.size()), const_cast<Oid*>(types_.data()));
    if (plan == nullptr || SPI_keepplan(plan) != 0) elog(ERROR, "SPI_prepare failed");
    plan_ = plan;
  }
  if (SPI_execute_snapshot(plan_, const_cast<Datum*>(values.data()), nullptr, snapshot,
                           InvalidSnapshot, false, true, 0) < 0) {
    elog(ERROR, "SPI_execute_snapshot failed");
  }
  if (SPI_tuptable == nullptr || SPI_processed == 0) return std::nullopt;
  return SpiRow(SPI_tuptable->vals[0], SPI_tuptable->tupdesc);
}

}  // namespace idgen
