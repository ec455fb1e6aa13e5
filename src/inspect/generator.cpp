#include "inspect/generator.hpp"

#include "inspect/survey.hpp"

namespace idgen {

NodeNumber Generator::node() const { return survey_.node(); }

void Generator::fit_to_columns(Gauge& gauge, std::int64_t attainable,
                               FunctionRef<std::int64_t(const Use&)> capacity,
                               FunctionRef<double(std::int64_t maximum)> fraction) const {
  StringInfo statements = makeStringInfo();
  for (const Use& use : uses_) {
    if (!use.holds_values) continue;
    const std::int64_t fits = capacity(use);
    const std::optional<Mask>& mask = use.column->source.mask;
    gauge.maximum = std::min({gauge.maximum, fits, mask ? mask->largest_number() : fits});
    if (fits < attainable && fraction(fits) > kNearlyUsed) {
      appendStringInfoString(statements, use.column->widening_statement());
    }
  }
  gauge.more_room = psprintf("%s%s", statements->data, gauge.more_room);
  pfree(statements->data);
  gauge.used_fraction = std::clamp(fraction(gauge.maximum), 0.0, 1.0);
}

}  // namespace idgen
