// idgen_status and idgen_check.
#include "inspect/findings.hpp"
#include "inspect/reading/read_or_catch.hpp"
#include "inspect/survey.hpp"
#include "pg/spi.hpp"

namespace idgen {

IDGEN_FUNCTION(idgen_list_generators) {
  const RowSet rows(fcinfo);
  begin_inspecting();
  const Survey survey(Locked::kSkipped);
  const Impatience impatience;
  for (const Generator* generator : survey.generators()) {
    if (generator->stands_for_several() || generator->is_only_owned()) continue;
    std::optional<Gauge> gauge;
    if (impatience.gives_up([&] { gauge = generator->gauge(); }) || !gauge) continue;
    const std::optional<SlotView>& slot = gauge->slot;
    rows.add({text_datum(generator->kind_name()), text_datum(generator->name()),
              Int64GetDatum(gauge->position), Int64GetDatum(gauge->maximum),
              Float8GetDatum(gauge->used_fraction),
              slot ? std::optional(UInt64GetDatum(slot->block.size)) : std::nullopt,
              UInt64GetDatum(slot ? slot->block.refills : 0),
              UInt64GetDatum(slot ? slot->slot->waits.load() : 0)});
  }
  SPI_finish();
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
