// What makes the allocators safe across fork().
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

namespace idgen::client {

// Greater in a child than in any of its ancestors, once watch_forks() has been called.
extern std::atomic<std::uint64_t> fork_depth;

void watch_forks();

// Holds fork() back, in every thread, for as long as it lives. libpq, the resolver and OpenSSL
// have locks of their own, which a child would find taken for ever. Must not be nested.
class ForkBarrier {
 public:
  ForkBarrier();
  ForkBarrier(const ForkBarrier&) = delete;
  ForkBarrier& operator=(const ForkBarrier&) = delete;
  ~ForkBarrier();
};

// One State for each process. A child makes its own and neither reads nor destroys the one it
// inherited, whose locks may be taken, whose threads are gone and whose socket is the parent's.
// Constructing a State must have no outside effect, since the loser of a race is thrown away.
template <class State, class Settings>
class PerProcess {
 public:
  explicit PerProcess(Settings settings) : settings_(std::move(settings)) {
    watch_forks();
    entry_ = new Entry(settings_);
  }
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() {
    if (Entry* entry = entry_; entry->is_ours()) delete entry;
  }

  State& state() {
    Entry* entry = entry_.load(std::memory_order_acquire);
    return (entry->is_ours() ? entry : replace(entry))->state;
  }

 private:
  struct Entry {
    explicit Entry(const Settings& settings) : state(settings) {}
    bool is_ours() const { return depth == fork_depth.load(std::memory_order_relaxed); }

    const std::uint64_t depth = fork_depth;
    State state;
  };

  [[gnu::cold, gnu::noinline]] Entry* replace(Entry* inherited) {
    auto fresh = std::make_unique<Entry>(settings_);
    Entry* current = inherited;
    return entry_.compare_exchange_strong(current, fresh.get()) ? fresh.release() : current;
  }

  const Settings settings_;
  std::atomic<Entry*> entry_;
};

}  // namespace idgen::client
