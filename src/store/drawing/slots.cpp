#include "store/drawing/slots.hpp"

extern "C" {
#include "common/hashfn.h"
}

namespace idgen {
namespace {

SlotSet& set_for(const SlotKey& key) {
  static_assert(std::has_unique_object_representations_v<SlotKey>);
  const std::span<SlotSet> sets = shared().sets_for(key.kind);
  return sets[hash_bytes(reinterpret_cast<const unsigned char*>(&key), sizeof key) % sets.size()];
}

Slot* find(SlotSet& set, const SlotKey& key) {
  auto* found = std::ranges::find(set.slots, key, &Slot::key);
  return found == set.slots.end() ? nullptr : found;
}

void reassign(Slot& slot, const SlotKey& key, NoteEviction note_eviction) {
  const Position cursor = slot.ticket.withdraw() - 1 + slot.offset;
  if (slot.filled) note_eviction(slot.key, cursor);
  slot.key = key;
  slot.filled = false;
  slot.last_used = 0;
  slot.block = {};
  slot.waits = 0;
}

SlotView view_of(Slot& slot) {
  return {&slot,
          slot.key,
          slot.ticket.generation(),
          slot.offset,
          slot.ticket.number() + slot.offset,
          slot.filled,
          slot.block};
}

}  // namespace

SlotView open_slot(const SlotKey& key, NoteEviction note_eviction) {
  SlotSet& set = set_for(key);
  LWLockAcquire(&set.lock, LW_EXCLUSIVE);
  Slot* slot = find(set, key);
  if (slot == nullptr) {
    slot = std::ranges::min_element(set.slots, {}, &Slot::last_used);
    reassign(*slot, key, note_eviction);
  }
  slot->last_used = ++set.uses;
  const SlotView view = view_of(*slot);
  LWLockRelease(&set.lock);
  return view;
}

bool publish_slot(SlotView& view, bool restart) {
  SlotSet& set = set_for(view.key);
  Slot& slot = *view.slot;
  LWLockAcquire(&set.lock, LW_EXCLUSIVE);
  const bool still_ours = slot.ticket.generation() == view.generation;
  if (still_ours) {
    if (restart) {
      [[maybe_unused]] const std::uint64_t last_number = slot.ticket.number();
      view.offset = slot.offset = view.cursor - slot.ticket.withdraw();
      Assert(slot.ticket.number() != last_number);  // invariant 5
      view.generation = slot.ticket.generation();
    }
    slot.block = view.block;
    slot.filled = true;
  }
  LWLockRelease(&set.lock);
  return still_ours;
}

void drop_slot(const SlotKey& key, NoteEviction note_eviction) {
  SlotSet& set = set_for(key);
  LWLockAcquire(&set.lock, LW_EXCLUSIVE);
  if (Slot* slot = find(set, key)) reassign(*slot, {}, note_eviction);
  LWLockRelease(&set.lock);
}

void drop_slots(SlotKind kind, Oid table) {
  for (SlotSet& set : shared().sets_for(kind)) {
    LWLockAcquire(&set.lock, LW_EXCLUSIVE);
    for (Slot& slot : set.slots) {
      if (slot.key.database == MyDatabaseId && slot.key.relation == table) {
        reassign(slot, {}, [](const SlotKey&, Position) {});
      }
    }
    LWLockRelease(&set.lock);
  }
}

std::optional<SlotView> peek_slot(const SlotKey& key) {
  SlotSet& set = set_for(key);
  std::optional<SlotView> view;
  LWLockAcquire(&set.lock, LW_SHARED);
  if (Slot* slot = find(set, key); slot != nullptr && slot->filled) view = view_of(*slot);
  LWLockRelease(&set.lock);
  return view;
}

std::span<SlotView> list_slots(SlotKind kind) {
  const std::span<SlotSet> sets = shared().sets_for(kind);
  auto* views =
      static_cast<SlotView*>(palloc(sets.size() * sets[0].slots.size() * sizeof(SlotView)));
  std::size_t count = 0;
  for (SlotSet& set : sets) {
    LWLockAcquire(&set.lock, LW_SHARED);
    for (Slot& slot : set.slots) {
      if (slot.filled && slot.key.kind == kind && slot.key.database == MyDatabaseId) {
        views[count++] = view_of(slot);
      }
    }
    LWLockRelease(&set.lock);
  }
  return {views, count};
}

}  // namespace idgen
