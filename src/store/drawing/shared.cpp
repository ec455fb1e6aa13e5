#include "store/drawing/shared.hpp"

#include "store/drawing/random.hpp"

extern "C" {
#include "storage/dsm.h"
#include "storage/ipc.h"
#include "storage/shmem.h"
#if IDGEN_HAS_DSM_REGISTRY
#include "storage/dsm_registry.h"
#endif
}

namespace idgen {

Shared* attached_memory = nullptr;

namespace {

constexpr const char* kName = "idgen";

void initialize(void* address) {
  auto* memory = new (address) Shared;
  memory->memory_id = random_word();
#if PG_VERSION_NUM >= 190000
  memory->lock_tranche = LWLockNewTrancheId(kName);
#else
  memory->lock_tranche = LWLockNewTrancheId();
#endif
  for (const SlotKind kind : {SlotKind::kSession, SlotKind::kSnowflake, SlotKind::kSequence}) {
    for (SlotSet& set : memory->sets_for(kind)) LWLockInitialize(&set.lock, memory->lock_tranche);
  }
}

#if IDGEN_HAS_DSM_REGISTRY

void* map_segment() {
  bool found = false;
#if PG_VERSION_NUM >= 190000
  return GetNamedDSMSegment(
      kName, sizeof(Shared), [](void* address, void*) { initialize(address); }, &found, nullptr);
#else
  return GetNamedDSMSegment(kName, sizeof(Shared), initialize, &found);
#endif
}

#else

// A few bytes of the server's spare memory that name the segment. Needs AddinShmemInitLock.
dsm_handle* find_anchor() {
  bool found = false;
  auto* anchor = static_cast<dsm_handle*>(ShmemInitStruct(kName, sizeof(dsm_handle), &found));
  if (!found) *anchor = DSM_HANDLE_INVALID;
  return anchor;
}

void advise_preloading(void* /*argument*/) {
  errhint(
      "An overflow of the lock table has used up the server's spare memory. Restart the server, "
      "with idgen in shared_preload_libraries so that this cannot happen again.");
}

void* map_segment() {
  LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
  ErrorContextCallback advice{error_context_stack, advise_preloading, nullptr};
  error_context_stack = &advice;
  dsm_handle* anchor = find_anchor();
  error_context_stack = advice.previous;

  dsm_segment* segment = nullptr;
  if (*anchor == DSM_HANDLE_INVALID) {
    segment = dsm_create(sizeof(Shared), 0);
    initialize(dsm_segment_address(segment));
    dsm_pin_segment(segment);
    *anchor = dsm_segment_handle(segment);
  } else {
    segment = dsm_attach(*anchor);
    if (segment == nullptr) elog(ERROR, "could not attach to idgen's shared memory");
  }
  dsm_pin_mapping(segment);
  LWLockRelease(AddinShmemInitLock);
  return dsm_segment_address(segment);
}

shmem_startup_hook_type next_startup_hook = nullptr;

void make_anchor_at_startup() {
  if (next_startup_hook != nullptr) next_startup_hook();
  LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
  find_anchor();
  LWLockRelease(AddinShmemInitLock);
}

#endif

}  // namespace

Shared& attach_shared_memory() {
  auto* memory = static_cast<Shared*>(map_segment());
#if PG_VERSION_NUM < 190000
  LWLockRegisterTranche(memory->lock_tranche, kName);
#endif
  attached_memory = memory;
  return *memory;
}

void request_shared_memory() {
#if !IDGEN_HAS_DSM_REGISTRY
  // At startup the server's 100 kB of slack are untouched, so nothing need be added to them.
  next_startup_hook = shmem_startup_hook;
  shmem_startup_hook = make_anchor_at_startup;
#endif
}

}  // namespace idgen
