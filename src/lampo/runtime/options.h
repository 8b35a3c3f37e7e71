// The settings of a session and of one run.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lampo/op/registry.h"
#include "lampo/passes/optimize.h"

namespace lampo {

struct SessionOptions {
  /// The threads that one run may use, counting the caller's; 0 for AvailableCores().
  int intra_op_num_threads = 0;
  GraphOptimizationLevel graph_optimization_level = GraphOptimizationLevel::kAll;
  /// Runs the graph as written, node by node, with no rewriting, packing or arena. This is the
  /// slow, plain path that the fast one is tested against.
  bool reference = false;
  /// Where operators come from; null for the global registry. It must outlive the session.
  const Registry* registry = nullptr;
  /// The most bytes that the weights and one run may take together; see MemoryReport::peak_bytes.
  /// A run that needs more throws kOutOfMemory: before it starts, unless its need depends on data.
  std::optional<int64_t> memory_limit;
  /// Refuses a model with a node that could vary between runs; see docs/determinism.md.
  bool deterministic = false;
  /// For random operators that have no seed of their own. Every run then draws the same values.
  std::optional<uint64_t> seed;
  /// kFloat16 or kBFloat16: runs the model as ConvertPrecision would write it.
  std::optional<DataType> autocast;
  /// Records the time of every node in every run, until Session::EndProfiling.
  bool enable_profiling = false;
  /// The trace goes to "<prefix>_<date and time>.json".
  std::string profile_file_prefix = "lampo_profile";
  /// A folder where the optimised graph and packed weights are kept, for later sessions to map and
  /// share; empty for none. See docs/cache.md.
  std::string cache_dir;
};

/// One node that ran, after rewriting.
struct NodeProfile {
  std::string name;
  /// See OpKey.
  std::string op;
  /// The types and shapes of its inputs and outputs.
  std::string signature;
  double seconds = 0;
  /// From the start of the run's first node.
  double start_seconds = 0;
  /// Its arithmetic, with a multiply-add as two; 0 if that is not known. Subgraphs are left out.
  int64_t flops = 0;
};

struct RunOptions {
  /// If set, gets an entry for each node of the main graph, in the order of the run.
  std::vector<NodeProfile>* profile = nullptr;
  /// Stands in for SessionOptions::seed in this run.
  std::optional<uint64_t> seed;
  /// A flag that any thread may set, to make the run throw kCancelled. It must outlive the run.
  const std::atomic<bool>* terminate = nullptr;
  /// A run that takes longer throws kCancelled. It must be positive.
  std::optional<std::chrono::duration<double>> timeout;
};

}  // namespace lampo
