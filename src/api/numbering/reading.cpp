// What the shared SQL for numbered columns asks of this edition.
#include "inspect/numbers.hpp"
#include "inspect/survey.hpp"
#include "pg/spi.hpp"
#include "pg/table_argument.hpp"
#include "store/numbering/row_format.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/array.h"
}

namespace idgen {

IDGEN_FUNCTION(idgen_reading_node) {
  PG_RETURN_INT32(node_state().own_or_original().number_or_zero());
}

IDGEN_FUNCTION(idgen_read_number) {
  enum : int { kFormat = 1, kNumber, kPrinted, kNode, kIsInteger, kMayDiffer };
  if (PG_ARGISNULL(kNumber)) PG_RETURN_NULL();
  const std::string_view text = text_argument(fcinfo, kFormat, "format");
  auto& format = call_site<std::optional<RowFormat>>(fcinfo);
  if (!format || format->text() != text) format = RowFormat(text);

  Datum* texts = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  deconstruct_array(DatumGetArrayTypeP(required_argument(fcinfo, kPrinted, "printed")), TEXTOID, -1,
                    false, TYPALIGN_INT, &texts, &nulls, &count);
  std::array<std::optional<std::string_view>, kMaxPrintedColumns> printed{};
  const auto values = std::span(printed).first(std::min<std::size_t>(count, printed.size()));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!nulls[i]) values[i] = view_of(texts[i]);
  }

  const int node = DatumGetInt32(required_argument(fcinfo, kNode, "node"));
  require_range("node", node, 0, kNodeCount - 1);
  const std::optional<Serial> serial =
      format->read(view_of(PG_GETARG_DATUM(kNumber)), values, PG_GETARG_BOOL(kIsInteger),
                   !PG_ARGISNULL(kMayDiffer) && PG_GETARG_BOOL(kMayDiffer), node);
  if (!serial) PG_RETURN_NULL();
  std::array parts{Int64GetDatum(serial->period), Int64GetDatum(serial->count)};
  PG_RETURN_ARRAYTYPE_P(construct_array(parts.data(), parts.size(), INT8OID, sizeof(std::int64_t),
                                        FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}

IDGEN_FUNCTION(idgen_go_on_from_later_rows) {
  const Oid table = PG_GETARG_OID(0);
  require_own_table(table);
  require_writable("idgen_number_rows()");
  const std::string_view stem = text_argument(fcinfo, 1, "stem");
  SPI_connect();
  SeriesMap<std::int64_t> highest(CurrentMemoryContext);
  for (const IdColumn& column : list_numbered_columns(table)) {
    if (column.numbering->series != stem || !may_draw_gapless(column.owner)) continue;
    read_numbers({column, column.numbering->series, column.numbering->format},
                 [&](std::string_view series, Serial serial, std::string_view /*text*/) {
                   std::int64_t& count = highest[{series, serial.period}].value;
                   count = std::max(count, serial.count);
                 });
  }
  highest.for_each([](const auto& entry) { HeldCount(entry.key).raise_to(entry.value); });
  SPI_finish();
  PG_RETURN_VOID();
}

}  // namespace idgen
