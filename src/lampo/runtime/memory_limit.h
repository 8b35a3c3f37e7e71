// Keeps the runs of a session within SessionOptions::memory_limit.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "lampo/base/fork.h"
#include "lampo/base/memory_meter.h"
#include "lampo/runtime/executable.h"

namespace lampo {

/// Safe to use from many threads.
class MemoryLimit {
 public:
  /// Throws unless `bytes` is positive.
  explicit MemoryLimit(int64_t bytes);

  int64_t bytes() const { return bytes_; }

  /// Throws kOutOfMemory if this run is certain to need more than the limit. Otherwise gives the
  /// meter to run it under, or null if its need is known to the byte.
  std::shared_ptr<MemoryMeter> Admit(const std::shared_ptr<const Executable>& executable,
                                     std::span<const Value> inputs);

  /// A meter for any number of runs. Throws kOutOfMemory if the weights alone pass the limit.
  std::shared_ptr<MemoryMeter> NewMeter(const Executable& executable) const;

 private:
  int64_t bytes_;

  // The last run that was admitted.
  std::weak_ptr<const Executable> executable_;
  std::vector<std::optional<Shape>> shapes_;
  bool exact_ = false;
  detail::ForkSafeMutex mutex_{[this] { detail::Abandon(executable_, shapes_); }};
};

}  // namespace lampo
