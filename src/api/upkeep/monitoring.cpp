// idgen_status and idgen_check.
#include "inspect/findings.hpp"
#include "inspect/survey.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"
#include "store/catalog/catalog.hpp"

namespace idgen {
namespace {

void list_generators(const RowSet& rows) {
  begin_inspecting();
  const Survey survey;
  for (const Generator* generator : survey.generators()) {
    const std::optional<Gauge> gauge = generator->gauge();
    if (!gauge || generator->stands_for_several()) continue;
    const std::optional<SlotView>& slot = gauge->slot;
    rows.add({text_datum(generator->kind_name()), text_datum(generator->name()),
              Int64GetDatum(gauge->position), Int64GetDatum(gauge->maximum),
              Float8GetDatum(gauge->used_fraction),
              slot ? std::optional(UInt64GetDatum(slot->block.size)) : std::nullopt,
              UInt64GetDatum(slot ? slot->block.refills : 0),
              UInt64GetDatum(slot ? slot->slot->waits.load() : 0)});
  }
  SPI_finish();
}

}  // namespace

IDGEN_FUNCTION(idgen_list_generators) {
  require_select_on("idgen_status");
  const RowSet rows(fcinfo);
  run_as(owner_of(pin_catalog("node")), [&] { list_generators(rows); });
  return 0;
}

IDGEN_FUNCTION(idgen_check) {
  const Findings findings(fcinfo);
  begin_inspecting();
  check_database(findings);
  SPI_finish();
  return 0;
}

}  // namespace idgen
