// A value for each period of each series, in one memory context. Entries never move.
#pragma once

#include "core/function_ref.hpp"
#include "core/period.hpp"
#include "pg/server.hpp"

extern "C" {
#include "common/hashfn.h"
#include "utils/hsearch.h"
}

namespace idgen {

struct SeriesPeriod {
  std::string_view series;
  Period period;
};

template <class Value>
class SeriesMap {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  struct Entry {
    SeriesPeriod key;  // its series ends in a zero byte
    Value value;
  };

  explicit SeriesMap(MemoryContext context) : context_(context) {
    HASHCTL options{};
    options.keysize = sizeof(SeriesPeriod);
    options.entrysize = sizeof(Entry);
    options.hash = hash_of;
    options.match = differ;
    options.hcxt = context;
    table_ = hash_create("idgen series", 8, &options,
                         HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
  }

  Entry* find(SeriesPeriod key) const {
    return static_cast<Entry*>(hash_search(table_, &key, HASH_FIND, nullptr));
  }

  Entry& operator[](SeriesPeriod key) {
    if (Entry* found = find(key)) return *found;
    auto* name = static_cast<char*>(MemoryContextAllocZero(context_, key.series.size() + 1));
    key.series = {name, key.series.copy(name, key.series.size())};
    auto* entry = static_cast<Entry*>(hash_search(table_, &key, HASH_ENTER, nullptr));
    entry->value = {};
    return *entry;
  }

  void for_each(FunctionRef<void(Entry&)> visit) const {
    HASH_SEQ_STATUS scan;
    hash_seq_init(&scan, table_);
    while (void* entry = hash_seq_search(&scan)) visit(*static_cast<Entry*>(entry));
  }

 private:
  static uint32 hash_of(const void* key, Size /*size*/) {
    const auto& [series, period] = *static_cast<const SeriesPeriod*>(key);
    return hash_combine(murmurhash32(static_cast<uint32>(period)),
                        hash_bytes(reinterpret_cast<const unsigned char*>(series.data()),
                                   static_cast<int>(series.size())));
  }

  static int differ(const void* left, const void* right, Size /*size*/) {
    const auto& one = *static_cast<const SeriesPeriod*>(left);
    const auto& other = *static_cast<const SeriesPeriod*>(right);
    return one.period == other.period && one.series == other.series ? 0 : 1;
  }

  MemoryContext context_;
  HTAB* table_;
};

}  // namespace idgen
