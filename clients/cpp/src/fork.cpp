#include "fork.hpp"

#include <pthread.h>

#include <chrono>
#include <mutex>
#include <new>
#include <thread>

namespace idgen::client {
namespace {

// Not a shared mutex: that cannot be unlocked in the child, where the thread has another id.
constinit std::mutex barrier_entrance;
constinit std::atomic<int> barrier_count{0};

void before_fork() {
  barrier_entrance.lock();
  while (barrier_count != 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

void after_fork_in_parent() { barrier_entrance.unlock(); }

void after_fork_in_child() {
  ++fork_depth;
  barrier_entrance.unlock();
}

}  // namespace

constinit std::atomic<std::uint64_t> fork_depth{0};

void watch_forks() {
  // A static with a guard would hang a child that was forked halfway; pthread_once starts again.
  // That child may have the handlers already, in which case they have run.
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static int failure = 0;
  pthread_once(&once, [] {
    if (fork_depth != 0) return;
    failure = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  });
  if (failure != 0) throw std::bad_alloc();
}

ForkBarrier::ForkBarrier() {
  const std::lock_guard lock(barrier_entrance);
  ++barrier_count;
}

ForkBarrier::~ForkBarrier() { --barrier_count; }

}  // namespace idgen::client
