// Keeps locks usable in the child of a fork, where only the thread that forked lives on.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

namespace lampo::detail {

/// Counts the forks that led to this process.
int ForkGeneration();

/// A mutex for state that can be made again, such as a cache. A fork does not wait for it, since
/// its holder may be compiling a model, or waiting for the thread that forks.
class ForkSafeMutex {
 public:
  /// In a child, `start_afresh` is called before the first lock if a lost thread held the mutex.
  /// Declare the mutex after what it guards, since its destructor may make that call too.
  explicit ForkSafeMutex(std::function<void()> start_afresh)
      : start_afresh_(std::move(start_afresh)) {}
  ForkSafeMutex(const ForkSafeMutex&) = delete;
  ForkSafeMutex& operator=(const ForkSafeMutex&) = delete;
  ~ForkSafeMutex() { Inherit(); }

  void lock() {
    Inherit();
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  void Inherit();

  std::mutex mutex_;
  std::atomic<int> generation_ = ForkGeneration();
  std::function<void()> start_afresh_;
};

/// Replaces objects with empty ones without destroying them, as they may be half changed.
template <typename... Objects>
void Abandon(Objects&... objects) {
  (std::construct_at(&objects), ...);
}

}  // namespace lampo::detail
