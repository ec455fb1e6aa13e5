#include <algorithm>
#include <atomic>
#include <forward_list>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "client.hpp"
#include "connection.hpp"
#include "fork.hpp"

namespace idgen {
namespace client {
namespace {

struct LeaseSettings {
  std::string conninfo;
  ClientOptions options;
};

struct Lease {
  // A lease with nothing left, so that the first draw needs no test of its own.
  Lease() = default;

  explicit Lease(const Row& row)
      : session(std::stoull(row.at(0))), next_counter(std::stoull(row.at(1))), token(row.at(2)) {}

  const std::uint64_t session = 0;
  // Draws that find the session used up push it past the end.
  std::atomic<std::uint64_t> next_counter{kCountersPerSession};
  const std::string token;
};

// Ends all drawing from the lease before the server hears of it.
void release(Lease& lease, Connection& connection, Deadline deadline) {
  const std::uint64_t next_counter =
      std::min(lease.next_counter.exchange(kCountersPerSession), kCountersPerSession);
  connection.call("idgen_release($1::pg_catalog.uuid, $2::pg_catalog.int8)",
                  {lease.token.c_str(), std::to_string(next_counter).c_str()}, {deadline});
}

class LeaseHolder {
 public:
  explicit LeaseHolder(const LeaseSettings& settings)
      : settings_(settings), current_(&leases_.emplace_front()) {}
  LeaseHolder(const LeaseHolder&) = delete;
  LeaseHolder& operator=(const LeaseHolder&) = delete;

  ~LeaseHolder() {
    Lease& lease = leases_.front();
    if (lease.token.empty()) return;
    try {
      const Deadline deadline = deadline_after(settings_.options.timeout);
      Connection connection(settings_.conninfo, {deadline});
      release(lease, connection, deadline);
    } catch (const std::exception&) {
      // The rest of the session is skipped, as after a crash.
    }
  }

  Id next(ClassNumber class_number) {
    for (;;) {
      Lease* lease = current_.load(std::memory_order_acquire);
      const std::uint64_t counter = lease->next_counter.fetch_add(1, std::memory_order_relaxed);
      if (counter < kCountersPerSession) [[likely]] {
        return Id::from_parts(lease->session, counter, class_number);
      }
      renew_if_used_up();
    }
  }

  [[gnu::cold, gnu::noinline]] void renew_if_used_up() {
    const Deadline deadline = deadline_after(settings_.options.timeout);
    const std::lock_guard lock(mutex_);
    std::optional<Error> outage;
    for (Backoff backoff; leases_.front().next_counter >= kCountersPerSession;) {
      try {
        renew(deadline);
      } catch (const Error& error) {
        if (!error.is_transient()) throw;
        // An attempt that the deadline cut short says less than the one before it.
        if (!outage || Clock::now() < deadline) outage = error;
        const auto pause = backoff.next_pause();
        if (Clock::now() + pause >= deadline) throw Error(*outage);
        std::this_thread::sleep_for(pause);
      }
    }
  }

 private:
  void renew(Deadline deadline) {
    Connection connection(settings_.conninfo, {deadline});
    Lease& used_up = leases_.front();
    Lease& fresh = leases_.emplace_front(connection.call("idgen_lease()", {}, {deadline}));
    current_.store(&fresh, std::memory_order_release);
    if (used_up.token.empty()) return;
    try {
      release(used_up, connection, deadline);
    } catch (const Error&) {
      // The server merely goes on listing the session as leased.
    }
  }

  const LeaseSettings& settings_;
  std::mutex mutex_;
  // Newest first. Old ones stay, a few bytes for two billion ids: a slow thread may still be
  // about to draw from one.
  std::forward_list<Lease> leases_;
  std::atomic<Lease*> current_;
};

}  // namespace
}  // namespace client

class HighLowAllocator::Impl
    : public client::PerProcess<client::LeaseHolder, client::LeaseSettings> {
  using PerProcess::PerProcess;
};

HighLowAllocator::HighLowAllocator(std::string conninfo, ClientOptions options)
    : impl_(std::make_unique<Impl>(
          client::LeaseSettings{std::move(conninfo), client::checked(options)})) {
  impl_->state().renew_if_used_up();
}

HighLowAllocator::~HighLowAllocator() = default;

Id HighLowAllocator::next(IdClass id_class) { return impl_->state().next(id_class.number()); }

}  // namespace idgen
