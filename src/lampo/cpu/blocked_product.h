// Cuts a product into cache-sized blocks and tasks; it serves both matrices and convolutions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/cpu/gemm.h"
#include "lampo/cpu/matrix_task.h"
#include "lampo/cpu/micro_kernel.h"
#include "lampo/cpu/scratch.h"

namespace lampo::cpu {

/// The most runs that one RowRequest may be answered with.
inline constexpr int64_t kMaxDepthRuns = 64;

/// Asks where up to kStripRows rows of A are, over a range of depths that is not empty.
struct RowRequest {
  const float* a = nullptr;  // the start of this product's A
  Extent rows;
  Extent depth;
  DepthRun* runs = nullptr;  // receives the answer
  float* spare = nullptr;    // room for rows.size * depth.size floats that must be gathered
};

/// How a RowRequest was answered.
struct LocatedRows {
  int64_t runs = 0;
  /// Before row `regular_end`, each further row's runs lie `row_step` floats after the last one's,
  /// so later strips need not ask.
  int64_t regular_end = 0;
  int64_t row_step = 0;
};

using PanelMaker = FunctionRef<void(Extent depth, Extent columns, int64_t width, float* panels)>;

/// A batch of products, none of them empty, whose A need not exist as a matrix.
struct BlockedProduct {
  GemmArgs args;  // of `a`, only the pointer is used; `packed_b` is not
  int64_t count;
  FunctionRef<GemmOffsets(int64_t)> offsets;
  FunctionRef<LocatedRows(const RowRequest&)> locate;
  int64_t max_depth = kMaxBlockDepth;  // of one request
  /// If set, B is these panels of PanelWidth(n) columns, and its offsets count their elements.
  const std::byte* panels = nullptr;
  FloatFormat format = FloatFormat::kFloat32;  // of the panels
  /// If set, B exists only a part at a time. This writes one as consecutive row-major panels.
  const PanelMaker* make_panels = nullptr;
};

/// Computes the products. `scratch` holds kGemmScratch for each thread, or is null if B is float32
/// panels, k is at most max_depth and `locate` gathers nothing.
void MultiplyInBlocks(const BlockedProduct& product, ThreadPool& pool, std::byte* scratch);

/// Answers a request for an A that is a matrix with the strides of `a`.
LocatedRows LocateMatrixRows(const MatrixView& a, const RowRequest& request);

/// The arguments of one product of a batch.
GemmArgs Shifted(GemmArgs args, const GemmOffsets& offsets);

/// The time that `count` such products take, in multiply-adds.
double ProductCost(const GemmArgs& args, int64_t count);

}  // namespace lampo::cpu
