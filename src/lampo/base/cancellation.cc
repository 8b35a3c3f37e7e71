#include "lampo/base/cancellation.h"

#include <ctime>
#include <utility>

#include "lampo/base/error.h"

namespace lampo::detail {
namespace {

// Python's poll may wait 5 ms for the interpreter's lock, and a person notices 100 ms.
constexpr int64_t kNanosecondsBetweenPolls = 100'000'000;

thread_local Cancellation* current_cancellation = nullptr;

// Read before every node, so it is the clock that only moves with the kernel's tick.
int64_t CoarseNanoseconds() {
#ifdef CLOCK_MONOTONIC_COARSE
  constexpr clockid_t kClock = CLOCK_MONOTONIC_COARSE;
#else
  constexpr clockid_t kClock = CLOCK_MONOTONIC;
#endif
  timespec now{};
  clock_gettime(kClock, &now);
  return int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

}  // namespace

Cancellation::Cancellation(const Reasons& reasons)
    : reasons_(reasons), outer_(current_cancellation) {
  if (reasons.timeout) {
    if (const double seconds = reasons.timeout->count(); !(seconds > 0)) {
      Fail("the timeout must be a positive number of seconds, but is {}", seconds);
    }
    start_ = std::chrono::steady_clock::now();
  }
  if (reasons.terminate != nullptr || reasons.timeout || reasons.poll != nullptr) {
    current_cancellation = this;
  }
}

Cancellation::~Cancellation() { current_cancellation = outer_; }

Cancellation::Pause::Pause() : paused_(std::exchange(current_cancellation, nullptr)) {}

Cancellation::Pause::~Pause() { current_cancellation = paused_; }

Cancellation* Cancellation::Current() { return current_cancellation; }

void Cancellation::CheckReasons() {
  if (reasons_.terminate != nullptr && reasons_.terminate->load(std::memory_order_relaxed)) {
    Fail(ErrorKind::kCancelled, "the run was cancelled, since its terminate flag is set");
  }
  if (reasons_.timeout && std::chrono::steady_clock::now() - start_ >= *reasons_.timeout) {
    Fail(ErrorKind::kCancelled, "the run was cancelled at its timeout of {} s",
         reasons_.timeout->count());
  }
  if (reasons_.poll != nullptr) {
    if (const int64_t now = CoarseNanoseconds(); now >= next_poll_ns_) {
      if (next_poll_ns_ != 0) {
        const Pause pause;
        reasons_.poll();
      }
      next_poll_ns_ = now + kNanosecondsBetweenPolls;
    }
  }
  if (outer_ != nullptr) outer_->CheckReasons();
}

}  // namespace lampo::detail
