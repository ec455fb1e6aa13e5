// A small table of marks, read whole: idgen_catalog.session, clock and layout_clock.
//
// idgen keeps one live row for each mark. So a second one has arrived from a dump or a
// subscription, whatever its stamp and whichever triggers were on.
#pragma once

#include "store/catalog/in_place_table.hpp"

extern "C" {
#include "access/transam.h"
}

namespace idgen {

// A Row has kLength, is_live() and as_absorbed(). `belongs(row)` picks the rows of one mark.
template <class Row>
class MarkTable : public InPlaceTable {
 public:
  struct Entry {
    Row row;
    RowPlace place;
  };

  MarkTable(const char* name, Access access) : InPlaceTable(name, access, Row::kLength) {
    scan([this](const void* row, RowPlace place) {
      Entry entry{{}, place};
      std::memcpy(static_cast<void*>(&entry.row), row, Row::kLength);
      entries_.push_back(entry);
    });
  }

  const PallocVector<Entry>& entries() const { return entries_; }

  template <class Belongs>
  bool has_arrival(const Belongs& belongs) const {
    bool has_rows = false;
    int live_rows = 0;
    for (const Entry& entry : entries_) {
      has_rows |= belongs(entry.row);
      live_rows += belongs(entry.row) && entry.row.is_live();
    }
    return has_rows && live_rows != 1;
  }

  // Makes `mark` the mark's only live row, and no rollback undoes that. The others keep its value
  // until they are gone, since a dump that is running may read them first.
  template <class Belongs>
  XLogRecPtr store(const Row& mark, const Belongs& belongs) {
    Entry& kept = lasting_entry(mark, belongs);
    kept.row = mark;
    XLogRecPtr lsn = overwrite(kept);
    for (Entry& entry : entries_) {
      if (&entry == &kept || !belongs(entry.row)) continue;
      if (entry.row.is_live()) {
        entry.row = mark.as_absorbed();
        lsn = overwrite(entry);
      }
      remove(entry.place);
    }
    return lsn;
  }

  void release() {
    entries_.release();
    InPlaceTable::release();
  }

 private:
  XLogRecPtr overwrite(const Entry& entry) const {
    return InPlaceTable::overwrite(entry.place, &entry.row);
  }

  // The oldest committed row, which every snapshot sees, or else one that is made so.
  template <class Belongs>
  Entry& lasting_entry(const Row& mark, const Belongs& belongs) {
    Entry* oldest = nullptr;
    Entry* uncommitted = nullptr;
    for (Entry& entry : entries_) {
      if (!belongs(entry.row) || !entry.row.is_live()) continue;
      if (!entry.place.committed) {
        if (!entry.place.updated) uncommitted = &entry;
      } else if (oldest == nullptr ||
                 TransactionIdPrecedes(entry.place.inserted_by, oldest->place.inserted_by)) {
        oldest = &entry;
      }
    }
    if (oldest != nullptr) return *oldest;
    if (uncommitted != nullptr) {
      make_permanent(uncommitted->place);
      return *uncommitted;
    }
    entries_.push_back({mark, insert_permanently(&mark)});
    return entries_.back();
  }

  PallocVector<Entry> entries_;
};

}  // namespace idgen
