// idgen_holes.
#include "inspect/holes.hpp"

#include "inspect/survey.hpp"
#include "pg/spi.hpp"
#include "pg/table_argument.hpp"

namespace idgen {

IDGEN_FUNCTION(idgen_holes) {
  const RowSet rows(fcinfo);
  const Oid table = DatumGetObjectId(required_argument(fcinfo, 0, "tbl"));
  require_table(table);
  const AttrNumber column = column_named(table, required_argument(fcinfo, 1, "col"));

  begin_inspecting();
  find_holes(table, column, [&](SeriesPeriod where, std::int64_t first, std::int64_t last) {
    const auto period =
        where.period == 0 ? std::nullopt : std::optional(Int64GetDatum(where.period));
    rows.add({text_datum(where.series), period, Int64GetDatum(first), Int64GetDatum(last)});
  });
  SPI_finish();
  return 0;
}

}  // namespace idgen
