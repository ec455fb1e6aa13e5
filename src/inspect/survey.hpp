// Every generator of the database beside the columns that hold its ids: the common ground of
// idgen_catch_up, idgen_check and idgen_status. All of it runs between SPI_connect and SPI_finish.
#pragma once

#include <functional>

#include "core/period.hpp"
#include "inspect/id_column.hpp"
#include "store/node.hpp"
#include "store/slots.hpp"

namespace idgen {

inline constexpr const char* kCatchUp = "idgen_catch_up()";
inline constexpr double kNearlyUsed = 0.8;

// More than a burst, a reservation and the longest tick can put the mark ahead of the clock.
inline constexpr std::int64_t kUsualLeadMs = 5000;

// One reason to list a generator.
struct Use {
  GeneratorCall call;
  const char* generator = nullptr;
  const IdColumn* column = nullptr;  // null if it is only known to have been drawn from
  bool holds_values = false;         // the column holds this generator's values, perhaps masked
};

struct Gauge {
  std::int64_t position = 0;
  std::int64_t maximum = 0;
  double used_fraction = 0;
  std::optional<SlotView> slot{};

  // SQL that makes room: empty if there is none, null if running out is no concern.
  const char* more_room = nullptr;
  // If the stored time is ahead of the clock: SQL for the moment when they meet.
  const char* ahead_until = nullptr;
};

// The highest id of a column, or of one period in it.
struct Highest {
  const Use* use;
  const char* printed;
  std::int64_t value;  // in the generator's own terms, and in its order
};

enum class Standing : std::uint8_t {
  kPassed,
  kPassedByClock,  // safe unless the clock steps back
  kBehind,
  kWouldExhaust,
  kOtherPeriod,  // the generator keeps another length of period than the column's format
};

// Why the generator cannot be moved, or null.
inline const char* obstacle_in(Standing standing) {
  if (standing == Standing::kWouldExhaust) return "no ids would be left";
  return standing == Standing::kOtherPeriod ? "it keeps another length of period" : nullptr;
}

struct Move {
  std::int64_t from;
  std::int64_t to;
};

class Generator {
 public:
  Generator(std::span<const Use> uses, NodeNumber node) : uses_(uses), node_(node) {}

  GeneratorKind kind() const { return call().kind; }
  const char* kind_name() const;
  const char* name() const { return uses_.front().generator; }
  const char* title() const { return psprintf("%s generator \"%s\"", kind_name(), name()); }
  std::span<const Use> uses() const { return uses_; }

  // Empty if nothing can be drawn from it.
  virtual std::optional<Gauge> gauge() const = 0;

  // SQL that makes it possible to draw from the generator, or null if it is.
  virtual const char* repair() const { return nullptr; }

  // A role that could not draw from a generator must not move it by filling a table.
  virtual bool is_usable_by(Oid /*role*/) const { return true; }

  // Runs as the table's owner. May leave out what the generator has already passed.
  virtual void find_highest(const Use& use, PallocVector<Highest>& found) const = 0;

  // Reads the generator afresh, so that ids drawn during find_highest raise no alarm.
  virtual Standing standing(const Highest& highest) const = 0;

  virtual Move move_past(const Highest& highest) const = 0;

 protected:
  ~Generator() = default;

  const GeneratorCall& call() const { return uses_.front().call; }
  NodeNumber node() const { return node_; }

  // The highest number from `min` to `max` in the column for which `condition` holds. The
  // condition follows the number, as in "% 2 = 0".
  static void find_number(const Use& use, std::int64_t min, std::int64_t max, const char* condition,
                          PallocVector<Highest>& found);

  // Lowers the gauge's maximum to what each column can hold, by `capacity(column)`.
  // `fraction(maximum)` is how much of that is used.
  template <class Capacity, class Fraction>
  void heed_columns(Gauge& gauge, const Capacity& capacity, const Fraction& fraction) const {
    const std::int64_t own_maximum = gauge.maximum;
    for (const Use& use : uses_) {
      if (!use.holds_values) continue;
      const std::int64_t fits = capacity(use);
      gauge.maximum = std::min({gauge.maximum, fits, use.column->source.mask_maximum});
      if (fits < PG_INT64_MAX && fraction(fits) > kNearlyUsed &&
          (fits < own_maximum || kind() == GeneratorKind::kCounter)) {
        gauge.more_room = psprintf("%s%s", use.column->widening_statement(), gauge.more_room);
      }
    }
    gauge.used_fraction = std::clamp(fraction(gauge.maximum), 0.0, 1.0);
  }

 private:
  std::span<const Use> uses_;
  NodeNumber node_;
};

template <class Kind, class... Arguments>
const Generator* make_generator(const Arguments&... arguments) {
  static_assert(std::is_trivially_destructible_v<Kind>);
  return new (palloc(sizeof(Kind))) Kind(arguments...);
}

const Generator* survey_high_low(std::span<const Use> uses, NodeNumber node);
const Generator* survey_snowflake(std::span<const Use> uses, NodeNumber node,
                                  std::span<const Use> all);
const Generator* survey_counter(std::span<const Use> uses, NodeNumber node);
const Generator* survey_serial(std::span<const Use> uses, NodeNumber node);
const Generator* survey_gapless(std::span<const Use> uses, NodeNumber node);

using Generators = PallocVector<std::reference_wrapper<const Generator>>;

// The generators that are in use or serve one of the columns, by kind and name. High-low is always
// there, and first.
Generators survey(const PallocVector<IdColumn>& columns);

// What the generator has not passed in the column.
struct Reading {
  PallocVector<Highest> found;
  ErrorData* error = nullptr;
};
Reading read_column(const Generator& generator, const Use& use);

// A call of idgen_set_node with a number of which this database knows no use.
const char* numbering_statement();

}  // namespace idgen
