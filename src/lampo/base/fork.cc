#include "lampo/base/fork.h"

#include <pthread.h>

namespace lampo::detail {
namespace {

constinit std::atomic<int> fork_generation = 0;
constinit std::mutex inheritance_mutex;

// Registered as the library loads: a fork in the middle of a lazy registration would leave the
// child waiting for it to end.
[[maybe_unused]] const int kForksCounted =
    pthread_atfork([] { inheritance_mutex.lock(); }, [] { inheritance_mutex.unlock(); },
                   [] {
                     ++fork_generation;
                     inheritance_mutex.unlock();
                   });

}  // namespace

int ForkGeneration() { return fork_generation.load(std::memory_order_relaxed); }

void ForkSafeMutex::Inherit() {
  if (generation_.load(std::memory_order_acquire) == ForkGeneration()) return;
  const std::lock_guard lock(inheritance_mutex);
  if (generation_ == ForkGeneration()) return;
  if (mutex_.try_lock()) {
    mutex_.unlock();
  } else {
    Abandon(mutex_);
    start_afresh_();
  }
  generation_ = ForkGeneration();
}

}  // namespace lampo::detail
