// Where a stored row was written.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// A row that came by dump, replication, template or promotion mostly has another stamp than here().
struct Stamp {
  std::int64_t system_id = 0;
  Oid database = InvalidOid;
  TimeLineID timeline = 0;  // 0 on a standby, where it matches any

  static Stamp here() {
    return {static_cast<std::int64_t>(GetSystemIdentifier()), MyDatabaseId,
            RecoveryInProgress() ? 0 : current_timeline()};
  }

  bool same_database(const Stamp& other) const {
    return system_id == other.system_id && database == other.database;
  }
  bool same_history(const Stamp& other) const {
    return system_id == other.system_id && (timeline == other.timeline || other.timeline == 0);
  }
  bool is(const Stamp& other) const { return same_database(other) && same_history(other); }
};

}  // namespace idgen
