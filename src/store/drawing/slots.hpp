// The directory of generators in shared memory.
#pragma once

#include "core/function_ref.hpp"
#include "store/drawing/shared.hpp"

namespace idgen {

// A private copy of a slot.
struct SlotView {
  Slot* slot = nullptr;
  SlotKey key;
  std::uint64_t generation = 0;
  std::uint64_t offset = 0;
  Position cursor = 0;
  bool filled = false;
  Reservation block;
};

using NoteEviction = FunctionRef<void(const SlotKey& key, Position cursor)>;

// Finds the key's slot or evicts another for it. The caller holds the lock of the key's mark.
SlotView open_slot(const SlotKey& key, NoteEviction note_eviction);

// Stores the view's block. With `restart` the old block is withdrawn from every connection and
// drawing goes on at the view's cursor. False if the slot was evicted meanwhile.
[[nodiscard]] bool publish_slot(SlotView& view, bool restart);

// Withdraws one generator's block.
void drop_slot(const SlotKey& key, NoteEviction note_eviction);

// Withdraws every block under one of this database's mark tables. Drawing must then go on at the
// mark.
void drop_slots(SlotKind kind, Oid table);

std::optional<SlotView> peek_slot(const SlotKey& key);

// The filled slots of one kind in this database, in palloc'd memory.
std::span<SlotView> list_slots(SlotKind kind);

}  // namespace idgen
