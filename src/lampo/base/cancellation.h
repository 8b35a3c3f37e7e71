// Lets the work that one thread is doing be stopped part-way.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

namespace lampo::detail {

/// While it lives, the calling thread's work throws kCancelled at its next check once there is a
/// reason to stop. Checks come before each graph and each node, and between the tasks of a parallel
/// loop. Scopes nest, and the reasons of the outer ones still count.
class Cancellation {
 public:
  struct Reasons {
    const std::atomic<bool>* terminate = nullptr;
    /// From now. It must be positive.
    std::optional<std::chrono::duration<double>> timeout;
    /// Called about ten times a second, outside any scope. It stops the work by throwing.
    void (*poll)() = nullptr;
  };

  explicit Cancellation(const Reasons& reasons);
  Cancellation(const Cancellation&) = delete;
  Cancellation& operator=(const Cancellation&) = delete;
  ~Cancellation();

  /// Suspends the checks, for work that holds a lock or whose result other threads will use.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Cancellation* paused_;
  };

  /// The calling thread's innermost scope that has a reason, or null.
  static Cancellation* Current();

  /// Throws if the work in `scope`, which is the calling thread's or null, is to stop.
  static void Check(Cancellation* scope) {
    if (scope != nullptr) scope->CheckReasons();
  }

 private:
  void CheckReasons();

  Reasons reasons_;
  Cancellation* outer_;
  std::chrono::steady_clock::time_point start_;
  int64_t next_poll_ns_ = 0;  // 0 until the first check
};

}  // namespace lampo::detail
