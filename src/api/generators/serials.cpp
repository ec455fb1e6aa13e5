// Serial numbers. Their sequence starts at 1 and steps by 1, so the next free position equals the
// last value given out.
#include "pg/dates.hpp"
#include "pg/formats.hpp"
#include "pg/parsed.hpp"
#include "store/drawing/clocks.hpp"
#include "store/sequences/sequence_tap.hpp"
#include "store/sequences/serial_skips.hpp"

namespace idgen {
namespace {

constexpr SequenceRequest kDraw{"idgen_serial()", SequenceUse::kSerial, ACL_USAGE | ACL_UPDATE};
constexpr SequenceRequest kSet{"idgen_serial_set()", SequenceUse::kSerial, ACL_UPDATE};

// A format in a zone, with the current date.
class SerialStyle {
 public:
  explicit SerialStyle(const ZonedFormat& zoned) : format_(zoned.format), zone_(zoned.zone) {}

  // Of a call whose zone follows its format. Reads the clock.
  static SerialStyle& of(FunctionCallInfo fcinfo, int format_index) {
    constinit static Parsed<SerialStyle, 2> styles;
    SerialStyle& style = styles.get(fcinfo, format_index, [=] {
      return SerialStyle(read_format_arguments(fcinfo, format_index));
    });
    const std::int64_t second = second_of_this_minute();
    if (unlikely(second != style.second_)) style.set_time(second);
    return style;
  }

  Datum next(SequenceTap& tap) {
    // The usual draw goes on in the clock's period, and need not take the cursor apart.
    const auto start = static_cast<Position>(Serial{period_, 0}.value());
    const auto span = tap.take(kDraw, [start](Position cursor) {
      return cursor - start < kLastCount ? kNextPosition(cursor) : Span{cursor, kNoLimit};
    });
    if (unlikely(!span)) return next_in_any_period(tap);
    return print(today_, static_cast<std::int64_t>(span->end - start), tap);
  }

  // Moves the sequence by what `choose` wants, given the last value in the period that is now
  // current: the clock's, or a later one.
  template <class Choose>
  Span draw(SequenceTap& tap, const SequenceRequest& request, const Choose& choose) const {
    bool needs_skip = false;
    const Span span = tap.draw(request, [&](Position cursor) {
      const Serial last = Serial::from_value(static_cast<std::int64_t>(cursor));
      needs_skip = last.period < period_;
      return unlikely(needs_skip) ? Span{cursor, cursor} : choose(last_at(cursor, tap, {}));
    });
    return unlikely(needs_skip) ? begin_period(tap, request, choose) : span;
  }

 private:
  static const char* owner(const SequenceTap& tap) {
    return psprintf("sequence \"%s\"", tap.name());
  }

  pg_noinline Datum next_in_any_period(SequenceTap& tap) {
    const Span span = draw(tap, kDraw, [&](Serial last) {
      if (last.count == kLastCount) report_period_full(owner(tap));
      return kNextPosition(last.value());
    });
    const auto [period, count] = Serial::from_value(static_cast<std::int64_t>(span.end));
    return print(period == period_ ? today_ : format_.calendar().start_of(period), count, tap);
  }

  Datum print(const LocalHour& date, std::int64_t count, const SequenceTap& tap) {
    const int node = tap.node().number_or_zero();
    if (unlikely(date != printed_date_ || node != printed_node_)) {
      format_.set_date(date, node);
      printed_date_ = date;
      printed_node_ = node;
    }
    return serial_datum(format_, count);
  }

  // A chooser must not read the database, so the first call has moved nothing.
  template <class Choose>
  pg_noinline Span begin_period(SequenceTap& tap, const SequenceRequest& request,
                                const Choose& choose) const {
    const Calendar& calendar = format_.calendar();
    const SerialSkip skip = skip_of(tap.sequence(), [&](TimestampTz at) {
      return calendar.period_of(date_at(unix_ms_of(at), zone_, calendar)) >= period_;
    });
    return tap.draw(request, [&](Position cursor) { return choose(last_at(cursor, tap, skip)); });
  }

  Serial last_at(Position cursor, const SequenceTap& tap, SerialSkip skip) const {
    const Serial last = Serial::from_value(static_cast<std::int64_t>(cursor));
    if (likely(last.period == period_)) return last;
    if (cursor == 0) return {period_, skip.count};
    if (length_of(last.period) != format_.period_length() &&
        (last.period != 0 || !skip.was_unused)) {
      report_other_period(owner(tap), name_of(length_of(last.period)), format_.period_length());
    }
    if (last.period < period_) return {period_, skip.count};
    if (!is_date(last.period)) {
      ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
              errmsg("%s is in period " INT64_FORMAT ", which is no date", owner(tap), last.period),
              errhint("%s", kSerialValueHint));
    }
    return last;
  }

  pg_noinline void set_time(std::int64_t second) {
    if (format_.has_date()) today_ = date_at(second * 1000, zone_, format_.calendar());
    period_ = format_.calendar().period_of(today_);
    second_ = second;
  }

  SerialFormat format_;
  const pg_tz* zone_;
  std::int64_t second_ = -1;
  LocalHour today_;
  Period period_ = 0;
  LocalHour printed_date_;
  int printed_node_ = -1;
};

}  // namespace

IDGEN_FUNCTION(idgen_serial) {
  const Oid sequence = DatumGetObjectId(required_argument(fcinfo, 0, "sequence"));
  SerialStyle& style = SerialStyle::of(fcinfo, 1);
  return style.next(SequenceTap::of(sequence));
}

IDGEN_FUNCTION(idgen_serial_set) {
  const Oid sequence = DatumGetObjectId(required_argument(fcinfo, 0, "sequence"));
  const std::int64_t count = DatumGetInt64(required_argument(fcinfo, 1, "last"));
  require_count(count);
  const SerialStyle& style = SerialStyle::of(fcinfo, 2);
  SequenceTap& tap = SequenceTap::of(sequence);
  const Span span = style.draw(tap, kSet, [&](Serial last) {
    const auto next =
        static_cast<Position>(Serial{last.period, std::max(last.count, count)}.value());
    return Span{next, next};
  });
  PG_RETURN_INT64(Serial::from_value(static_cast<std::int64_t>(span.end)).count);
}

}  // namespace idgen
