#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "client.hpp"
#include "fork.hpp"
#include "segment_source.hpp"
#include "signals_blocked.hpp"

namespace idgen {
namespace client {
namespace {

constexpr std::int64_t kLargestSegment = 1'000'000'000;

// Callers draw from `current_`, while a thread keeps `spare_` filled.
class SegmentBuffer {
 public:
  explicit SegmentBuffer(const SegmentSettings& settings)
      : settings_(settings), source_(settings, stopping_) {}
  SegmentBuffer(const SegmentBuffer&) = delete;
  SegmentBuffer& operator=(const SegmentBuffer&) = delete;

  ~SegmentBuffer() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    fetcher_wakeup_.notify_one();
    if (fetcher_.joinable()) fetcher_.join();
  }

  std::int64_t next() {
    std::unique_lock lock(mutex_);
    if (!current_) await_segment(lock);
    const std::int64_t value = current_->first;
    // Stepping past the last value could overflow.
    if (value == current_->last) {
      current_.reset();
    } else {
      current_->first += current_->step;
    }
    return value;
  }

  void fill() {
    std::unique_lock lock(mutex_);
    await_segment(lock);
  }

 private:
  // A refusal from before this call is not reported, since its cause may have been mended:
  // the server is asked again.
  void await_segment(std::unique_lock<std::mutex>& lock) {
    const Deadline deadline = deadline_after(settings_.options.timeout);
    const std::uint64_t earlier_refusals = refusal_count_;
    while (!current_ && !spare_) {
      if (refusal_count_ != earlier_refusals) throw Error(*refusal_);
      if (Clock::now() >= deadline) throw outage_.value_or(timeout_error());
      request_spare();
      fetch_ended_.wait_until(lock, deadline);
    }
    if (current_) return;
    current_ = std::exchange(spare_, std::nullopt);
    request_spare();
  }

  void request_spare() {
    if (!fetcher_.joinable()) {
      const SignalsBlocked blocked;
      fetcher_ = std::thread([this] { run_fetcher(); });
    }
    spare_wanted_ = true;
    fetcher_wakeup_.notify_one();
  }

  void run_fetcher() {
    std::unique_lock lock(mutex_);
    for (;;) {
      fetcher_wakeup_.wait(lock, [this] { return spare_wanted_ || stopping_; });
      if (stopping_) return;
      for (Backoff backoff; !stopping_ && !try_fetch(lock);) {
        fetcher_wakeup_.wait_for(lock, backoff.next_pause(), [this] { return stopping_.load(); });
      }
      spare_wanted_ = false;
      fetch_ended_.notify_all();
    }
  }

  // False if it is worth trying again.
  bool try_fetch(std::unique_lock<std::mutex>& lock) {
    std::optional<Segment> segment;
    std::optional<Error> failure;
    lock.unlock();
    try {
      segment = source_.fetch();
    } catch (const Error& error) {
      failure = error;
    } catch (const std::exception& error) {
      failure = Error(sqlstate::kInternalError, error.what());
    }
    lock.lock();

    spare_ = segment;
    outage_.reset();
    if (failure && failure->is_transient()) {
      outage_ = failure;
    } else if (failure) {
      refusal_ = failure;
      ++refusal_count_;
    }
    return !outage_;
  }

  const SegmentSettings& settings_;
  std::atomic<bool> stopping_{false};
  SegmentSource source_;  // the fetcher's alone

  std::mutex mutex_;  // guards all below
  std::condition_variable fetcher_wakeup_;
  std::condition_variable fetch_ended_;
  std::optional<Segment> current_;
  std::optional<Segment> spare_;
  bool spare_wanted_ = false;
  std::optional<Error> outage_;   // why the fetcher is retrying
  std::optional<Error> refusal_;  // why it last gave up
  std::uint64_t refusal_count_ = 0;
  std::thread fetcher_;
};

}  // namespace
}  // namespace client

class SegmentAllocator::Impl
    : public client::PerProcess<client::SegmentBuffer, client::SegmentSettings> {
  using PerProcess::PerProcess;
};

SegmentAllocator::SegmentAllocator(std::string conninfo, std::string sequence,
                                   std::int64_t segment_size, ClientOptions options) {
  if (segment_size < 1 || segment_size > client::kLargestSegment) {
    throw Error(client::sqlstate::kInvalidParameter,
                "segment size " + std::to_string(segment_size) + " is outside 1 to 1000000000");
  }
  impl_ = std::make_unique<Impl>(client::SegmentSettings{std::move(conninfo), std::move(sequence),
                                                         segment_size, client::checked(options)});
  impl_->state().fill();
}

SegmentAllocator::~SegmentAllocator() = default;

std::int64_t SegmentAllocator::next() { return impl_->state().next(); }

}  // namespace idgen
