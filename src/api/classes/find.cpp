// The tables that are keyed by ids, and the row of any id.
#include "inspect/find.hpp"

#include "inspect/keyed_tables.hpp"
#include "pg/id_datum.hpp"

namespace idgen {

IDGEN_FUNCTION(idgen_classes) {
  const RowSet rows(fcinfo);
  for (const KeyedTable& table : list_keyed_tables()) {
    rows.add({table.known_class ? std::optional(text_datum(class_name(*table.known_class)))
                                : std::nullopt,
              ObjectIdGetDatum(table.oid), NameGetDatum(&table.column)});
  }
  return 0;
}

IDGEN_FUNCTION(idgen_find) {
  const RowSet rows(fcinfo);
  for (const FoundRow& row : find_rows(id_of(PG_GETARG_DATUM(0)))) {
    rows.add({ObjectIdGetDatum(row.table), row.data});
  }
  return 0;
}

}  // namespace idgen
