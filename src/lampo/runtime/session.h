// A model made ready to run.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lampo/cache/status.h"
#include "lampo/runtime/options.h"
#include "lampo/symbolic/sym_tensor.h"
#include "lampo/tensor/value.h"

namespace lampo {

struct ModelProto;
namespace detail {
class SessionParts;
}

/// An input or output of a model.
struct ValueInfo {
  std::string name;
  SymTensor info;
};

/// What a model says about itself.
struct ModelMetadata {
  std::string producer_name;
  std::string producer_version;
  std::string domain;
  std::string description;
  std::string graph_name;
  std::string graph_description;
  int64_t version = 0;
  std::map<std::string, std::string> custom;
};

/// What a session holds between runs.
struct MemoryUsage {
  int64_t weights_bytes = 0;
  /// The arenas that are kept for the next runs.
  int64_t arena_bytes = 0;
};

/// Values by name.
using Feeds = std::vector<std::pair<std::string, Value>>;

/// Checks the model, infers shapes, folds constants, fuses operators, plans memory and packs
/// weights, all at construction. Any number of threads may run one session at once.
///
/// A large model file stays mapped, so replace it (as SaveModel does) rather than overwrite it
/// while a session lives.
class Session {
 public:
  explicit Session(const std::string& path, const SessionOptions& options = {});
  explicit Session(ModelProto model, const SessionOptions& options = {});
  Session(Session&& other) noexcept;
  Session& operator=(Session&& other) noexcept;
  ~Session();

  /// The inputs that must be fed.
  const std::vector<ValueInfo>& inputs() const;
  /// The inputs that have an initializer, and so may be fed.
  const std::vector<ValueInfo>& overridable_inputs() const;
  const std::vector<ValueInfo>& outputs() const;
  const ModelMetadata& metadata() const;
  int threads() const;
  MemoryUsage memory_usage() const;
  /// What came of SessionOptions::cache_dir.
  const CacheStatus& cache_status() const;

  /// Returns the named values, or all outputs if none is named. Any value of the main graph may be
  /// named. Inputs are never changed, and each result has memory of its own, but for a sequence of
  /// maps, which is only to be read. An optional input takes its item as it is, and may be left
  /// out.
  ///
  /// The first run that names other values than outputs, or overrides an initializer, compiles the
  /// model again for that purpose.
  std::vector<Value> Run(const Feeds& feeds, const std::vector<std::string>& names = {},
                         const RunOptions& options = {}) const;

  /// Stops recording, writes a trace in Chrome's format and returns its path; or returns "" if
  /// SessionOptions::enable_profiling is off. A session that ends first writes it then.
  std::string EndProfiling() const;
  /// The zero of the trace's times, in nanoseconds since 1970; 0 if profiling is off.
  int64_t profiling_start_time_ns() const;

 private:
  friend class detail::SessionParts;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace lampo
