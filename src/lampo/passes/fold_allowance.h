// Keeps the time and memory that folding takes in proportion to a model's own weights.
#pragma once

#include <cstdint>

#include "lampo/graph/graph.h"

namespace lampo::detail {

/// While one lives, all folding on its thread draws on it, that of subgraphs included. One that is
/// made meanwhile adds nothing. It is counted in bytes read and written; see docs/limits.md.
class FoldAllowance {
 public:
  static constexpr int64_t kForAnyModel = int64_t{256} << 20;
  /// Enough to widen each weight from a byte to float32, and then rewrite it several times.
  static constexpr int64_t kPerByteOfWeights = 64;
  static constexpr int64_t kFlopsPerByte = 16;

  explicit FoldAllowance(const Graph& graph);
  FoldAllowance(const FoldAllowance&) = delete;
  FoldAllowance& operator=(const FoldAllowance&) = delete;
  ~FoldAllowance();

  /// Takes `bytes` from the calling thread's allowance, or returns false if it has fewer.
  static bool Spend(int64_t bytes);
  static int64_t Left();

 private:
  int64_t left_ = kForAnyModel;
};

}  // namespace lampo::detail
