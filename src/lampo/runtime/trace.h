// Collects the times of a session's runs, and writes them as a Chrome trace.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "lampo/base/fork.h"
#include "lampo/runtime/options.h"

namespace lampo::detail {

/// Safe to use from many threads.
class Trace {
 public:
  /// Starts the clock. Throws if no file can be made under this prefix.
  explicit Trace(std::string file_prefix);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  /// Ends the trace, if it has any event, and keeps quiet about failure.
  ~Trace();

  /// Nanoseconds from 1970 to the start of the clock.
  int64_t start_time_ns() const { return start_time_ns_; }
  double Seconds() const;
  bool recording() const { return !ended_; }

  /// Records what the calling thread did from `start` until now, with the nodes that it ran.
  void Add(std::string name, double start, std::vector<NodeProfile> nodes = {});

  /// Writes the file, the first time that this succeeds, and returns its path.
  std::string End();

 private:
  struct Span {
    std::string name;
    double start = 0;
    double seconds = 0;
    int thread = 0;
    std::vector<NodeProfile> nodes;
  };

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int64_t start_time_ns_;
  std::string path_;
  std::atomic<bool> ended_ = false;

  std::vector<Span> spans_;
  size_t events_ = 0;
  std::map<std::thread::id, int> threads_;
  ForkSafeMutex mutex_{[this] { Abandon(spans_, events_, threads_); }};
};

}  // namespace lampo::detail
