// The GiST operator class. A key is a bytea with the lowest and the highest id beneath it, or with
// one id where they are the same.
#include "pg/id_datum.hpp"

extern "C" {
#include "access/gist.h"
#include "access/stratnum.h"
}

namespace idgen {
namespace {

struct Interval {
  Id lowest;
  Id highest;

  static Interval of(Datum key) {
    const std::string_view bytes = view_of(key);
    return {id_of(PointerGetDatum(bytes.data())),
            id_of(PointerGetDatum(bytes.data() + bytes.size() - kStoredIdLength))};
  }

  Datum key() const {
    const int length = lowest == highest ? kStoredIdLength : 2 * kStoredIdLength;
    bytea* key = new_text(length);
    auto* bytes = reinterpret_cast<std::uint8_t*>(VARDATA(key));
    store_id(bytes, lowest);
    store_id(bytes + length - kStoredIdLength, highest);
    return PointerGetDatum(key);
  }

  Interval with(Interval other) const {
    return {std::min(lowest, other.lowest), std::max(highest, other.highest)};
  }

  friend constexpr bool operator==(const Interval&, const Interval&) = default;
};

// `from` is not above `to`.
double distance(Id from, Id to) {
  return static_cast<double>(to.ordinal - from.ordinal) * kClassCount + to.class_number -
         from.class_number;
}

template <class Target>
Target* pointer_argument(FunctionCallInfo fcinfo, int index) {
  return reinterpret_cast<Target*>(PG_GETARG_POINTER(index));
}

Datum with_key(const GISTENTRY& entry, Datum key) {
  auto* result = static_cast<GISTENTRY*>(palloc(sizeof(GISTENTRY)));
  gistentryinit(*result, key, entry.rel, entry.page, entry.offset, false);
  return PointerGetDatum(result);
}

bool may_hold(Interval key, StrategyNumber strategy, Id id) {
  switch (strategy) {
    case RTEqualStrategyNumber:
      return key.lowest <= id && id <= key.highest;
    case RTNotEqualStrategyNumber:
      return key != Interval{id, id};
    case RTLessStrategyNumber:
      return key.lowest < id;
    case RTLessEqualStrategyNumber:
      return key.lowest <= id;
    case RTGreaterStrategyNumber:
      return key.highest > id;
    case RTGreaterEqualStrategyNumber:
      return key.highest >= id;
    default:
      elog(ERROR, "unrecognized strategy number: %d", strategy);
      pg_unreachable();
  }
}

}  // namespace

IDGEN_FUNCTION(idgen_gist_consistent) {
  *pointer_argument<bool>(fcinfo, 4) = false;  // no recheck
  PG_RETURN_BOOL(may_hold(Interval::of(pointer_argument<GISTENTRY>(fcinfo, 0)->key),
                          PG_GETARG_UINT16(2), id_of(PG_GETARG_DATUM(1))));
}

IDGEN_FUNCTION(idgen_gist_union) {
  const auto* entries = pointer_argument<GistEntryVector>(fcinfo, 0);
  Interval all = Interval::of(entries->vector[0].key);
  for (int i = 1; i < entries->n; ++i) all = all.with(Interval::of(entries->vector[i].key));
  const Datum key = all.key();
  *pointer_argument<int>(fcinfo, 1) = static_cast<int>(VARSIZE(DatumGetPointer(key)));
  return key;
}

IDGEN_FUNCTION(idgen_gist_compress) {
  const auto* entry = pointer_argument<GISTENTRY>(fcinfo, 0);
  if (!entry->leafkey) return PG_GETARG_DATUM(0);
  return with_key(*entry, Interval{id_of(entry->key), id_of(entry->key)}.key());
}

IDGEN_FUNCTION(idgen_gist_fetch) {
  const auto* entry = pointer_argument<GISTENTRY>(fcinfo, 0);
  return with_key(*entry, id_datum(Interval::of(entry->key).lowest));
}

IDGEN_FUNCTION(idgen_gist_penalty) {
  const Interval before = Interval::of(pointer_argument<GISTENTRY>(fcinfo, 0)->key);
  const Interval after = before.with(Interval::of(pointer_argument<GISTENTRY>(fcinfo, 1)->key));
  *pointer_argument<float>(fcinfo, 2) = static_cast<float>(distance(after.lowest, before.lowest) +
                                                           distance(before.highest, after.highest));
  return PG_GETARG_DATUM(2);
}

// In the middle of the entries' order.
IDGEN_FUNCTION(idgen_gist_picksplit) {
  const auto* entries = pointer_argument<GistEntryVector>(fcinfo, 0);
  auto* split = pointer_argument<GIST_SPLITVEC>(fcinfo, 1);
  const auto interval_at = [entries](OffsetNumber i) {
    return Interval::of(entries->vector[i].key);
  };

  const int count = entries->n - FirstOffsetNumber;
  auto* order = static_cast<OffsetNumber*>(palloc(count * sizeof(OffsetNumber)));
  for (int i = 0; i < count; ++i) order[i] = static_cast<OffsetNumber>(FirstOffsetNumber + i);
  std::ranges::sort(order, order + count, {}, [&](OffsetNumber i) {
    const Interval interval = interval_at(i);
    return std::pair(interval.lowest, interval.highest);
  });

  // The server may add to either side, so each has room for all.
  const auto fill = [&](std::span<OffsetNumber> part, OffsetNumber*& side, int& size) {
    side = static_cast<OffsetNumber*>(palloc((count + 2) * sizeof(OffsetNumber)));
    size = static_cast<int>(part.size());
    std::ranges::copy(part, side);
    Interval all = interval_at(part.front());
    for (const OffsetNumber i : part) all = all.with(interval_at(i));
    return all.key();
  };
  split->spl_ldatum = fill({order, order + count / 2}, split->spl_left, split->spl_nleft);
  split->spl_rdatum = fill({order + count / 2, order + count}, split->spl_right, split->spl_nright);
  return PG_GETARG_DATUM(1);
}

IDGEN_FUNCTION(idgen_gist_same) {
  *pointer_argument<bool>(fcinfo, 2) =
      Interval::of(PG_GETARG_DATUM(0)) == Interval::of(PG_GETARG_DATUM(1));
  return PG_GETARG_DATUM(2);
}

// Builds an index from sorted keys, which are all single ids.
IDGEN_FUNCTION(idgen_gist_sortsupport) {
  support_sorting(
      fcinfo,
      [](Datum left, Datum right, SortSupport) {
        return std::memcmp(view_of(left).data(), view_of(right).data(), kStoredIdLength);
      },
      [](Datum key, SortSupport) -> Datum { return Interval::of(key).lowest.ordinal; });
  PG_RETURN_VOID();
}

}  // namespace idgen
