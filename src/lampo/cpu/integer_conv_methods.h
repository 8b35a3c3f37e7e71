// The algorithms behind ConvolveIntegers, and what they share.
#pragma once

#include "lampo/cpu/integer_conv.h"

namespace lampo::cpu {

/// Passes a finished block of the output through `args.codes`.
void FinishCodes(const IntegerConvArgs& args, Extent pixels, Extent channels);

/// Calls `body(task, its_scratch)` for each task in [0, count).
void RunIntegerConvTasks(const FilterShape& shape, int64_t count, ThreadPool& pool,
                         std::byte* scratch, FunctionRef<void(int64_t, std::byte*)> body);

/// How the rows and the columns of a product are shared out.
struct ProductSplit {
  /// No task has more than `most_rows` rows, and each begins at a multiple of `strip_rows`, which
  /// divides that. There are `products` products of this shape.
  ProductSplit(int64_t rows, int64_t most_rows, int64_t columns, int64_t products, int threads,
               int64_t strip_rows = 1);

  int64_t count() const { return row_parts.count() * panel_parts.count(); }
  Extent Rows(int64_t task) const;
  /// They begin at a multiple of 2 * kIntegerPanel.
  Extent Columns(int64_t task) const;

  int64_t total_rows;
  int64_t total_columns;
  int64_t strip;
  EvenParts panel_parts;
  EvenParts row_parts;
};

// The patches of the image times the filter.
std::vector<PackedIntegers> PackIntegerProduct(const FilterShape& shape,
                                               const IntegerWeights& weights, ThreadPool& pool,
                                               WeightStore& store);
void ConvolveAsIntegerProduct(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                              ThreadPool& pool, std::byte* scratch);

// One input and one output channel in each group.
bool SuitsIntegerDepthwise(const FilterShape& shape);
Buffer PackIntegerDepthwise(const FilterShape& shape, const IntegerWeights& weights,
                            WeightStore& store);
void ConvolveIntegerDepthwise(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                              ThreadPool& pool, std::byte* scratch);

// Winograd's algorithm for 3 by 3 filters, with tiles of 2 by 2 or 4 by 4 outputs.
bool SuitsIntegerWinograd(const FilterShape& shape, const IntegerWeights& weights, int tile);
Buffer PackIntegerWinograd(const FilterShape& shape, const IntegerWeights& weights, int tile,
                           ThreadPool& pool, WeightStore& store);
void ConvolveIntegerWinograd(const PackedIntegerFilter& filter, int tile,
                             const IntegerConvArgs& args, ThreadPool& pool, std::byte* scratch);

}  // namespace lampo::cpu
