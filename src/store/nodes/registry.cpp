#include "store/nodes/registry.hpp"

#include "pg/call.hpp"
#include "pg/spi.hpp"
#include "store/catalog/catalog.hpp"

extern "C" {
#include "catalog/pg_type.h"
}

namespace idgen {
namespace {

constexpr std::array<Oid, 1> kName{TEXTOID};

constinit Statement find_number{"SELECT node FROM idgen_catalog.registry WHERE name = $1", kName};

// Every database with no number draws as node 0. Under a snapshot older than the last
// registration, ON CONFLICT makes the clash a serialization failure.
constinit Statement take_number{R"(
    INSERT INTO idgen_catalog.registry
    SELECT $1, free FROM generate_series(1, 1023) free
     WHERE free NOT IN (SELECT node FROM idgen_catalog.registry
                        UNION ALL SELECT node FROM idgen_catalog.node)
     ORDER BY free LIMIT 1
        ON CONFLICT DO NOTHING RETURNING node)",
                                kName};

}  // namespace

int register_node(std::string_view name) {
  pin_catalog("registry", ShareRowExclusiveLock);
  SPI_connect();
  const std::array values{text_datum(name)};
  std::optional<SpiRow> row = find_number.run(values);
  if (!row) row = take_number.run(values);
  if (!row) {
    ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
            errmsg("all node numbers are taken"));
  }
  const int number = DatumGetInt32(row->datum(1));
  SPI_finish();
  return number;
}

}  // namespace idgen
