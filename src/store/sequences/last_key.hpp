// lastval() after an insert whose key came from idgen_incr. A draw only notes the key. The end of
// the statement tells the server, since that costs about as much as a nextval.
#pragma once

#include "pg/server.hpp"

namespace idgen {

struct DrawnKey {
  Oid table = InvalidOid;
  std::int64_t value = 0;
};
// The latest first. An insert's other defaults and its triggers may draw other tables' keys.
inline std::array<DrawnKey, 8> drawn_keys;

void put_first(Oid table);

inline void note_key(Oid table, std::int64_t value) {
  if (unlikely(drawn_keys[0].table != table)) put_first(table);
  drawn_keys[0].value = value;
}

// The table whose key owns the sequence, if any. Where there is no primary key, any column is one.
Oid table_keyed_by(Oid sequence);

void watch_inserts();

}  // namespace idgen
