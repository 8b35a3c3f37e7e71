#include "lampo/cpu/integer_conv.h"

#include <algorithm>

#include "lampo/cpu/coded_elementwise.h"
#include "lampo/cpu/integer_conv_methods.h"
#include "lampo/cpu/integer_kernel.h"

namespace lampo::cpu {
namespace {

using enum IntegerConvAlgorithm;

constexpr int64_t kPanelPair = 2 * kIntegerPanel;

int TileOf(IntegerConvAlgorithm algorithm) { return algorithm == kWinograd2x2 ? 2 : 4; }

// The time for each pair of an input and an output channel, in multiply-adds.
double RelativeCost(IntegerConvAlgorithm algorithm, const FilterShape& shape,
                    const FilterHints& hints) {
  // Reading a byte of weights from memory, which partly overlaps with the arithmetic.
  constexpr double kByteCost = 3;
  // Transforming one number of a tile.
  constexpr double kInputCost = 3;
  constexpr double kOutputCost = 6;
  // Images shrink as their channels multiply.
  const int64_t typical = std::clamp<int64_t>(3584 / shape.input_channels, 7, 56);
  const int64_t height = hints.output_height > 0 ? hints.output_height : typical;
  const int64_t width = hints.output_width > 0 ? hints.output_width : typical;
  if (algorithm == kProduct) {
    return 9 * (static_cast<double>(height) * static_cast<double>(width) + kByteCost);
  }
  const int tile = TileOf(algorithm);
  const double tiles = static_cast<double>(DivideRoundUp(height, tile)) *
                       static_cast<double>(DivideRoundUp(width, tile));
  const double transforms = kInputCost / static_cast<double>(shape.output_channels) +
                            kOutputCost / static_cast<double>(shape.input_channels);
  return (tile + 2) * (tile + 2) * (tiles * (1 + transforms) + 2 * kByteCost);
}

}  // namespace

bool CanServe(IntegerConvAlgorithm algorithm, const FilterShape& shape,
              const IntegerWeights& weights) {
  if (algorithm == kProduct) return true;
  if (algorithm == kDepthwise) return SuitsIntegerDepthwise(shape);
  return SuitsIntegerWinograd(shape, weights, TileOf(algorithm));
}

IntegerConvAlgorithm ChooseAlgorithm(const FilterShape& shape, const IntegerWeights& weights,
                                     const FilterHints& hints) {
  if (CanServe(kDepthwise, shape, weights)) return kDepthwise;
  // Dot-product instructions multiply bytes at least twice as fast as the words that Winograd
  // needs.
  if (ChooseIntegerMethod(1, 0) == IntegerMethod::kDot) return kProduct;
  if (!hints.allow_winograd) return kProduct;
  IntegerConvAlgorithm best = kProduct;
  for (const IntegerConvAlgorithm other : {kWinograd2x2, kWinograd4x4}) {
    if (!CanServe(other, shape, weights)) continue;
    if (RelativeCost(other, shape, hints) < RelativeCost(best, shape, hints)) best = other;
  }
  return best;
}

PackedIntegerFilter::PackedIntegerFilter(const FilterShape& filter_shape,
                                         const IntegerWeights& weights, IntegerConvAlgorithm chosen,
                                         ThreadPool& pool, WeightStore& store)
    : shape(filter_shape), algorithm(chosen) {
  if (algorithm == kProduct) {
    matrices = PackIntegerProduct(shape, weights, pool, store);
  } else if (algorithm == kDepthwise) {
    words = PackIntegerDepthwise(shape, weights, store);
  } else {
    words = PackIntegerWinograd(shape, weights, TileOf(algorithm), pool, store);
  }
}

void FinishCodes(const IntegerConvArgs& args, Extent pixels, Extent channels) {
  const CodeStage& stage = args.codes;
  if (stage.empty()) return;
  const int64_t stride = args.output.stride;
  const int64_t runs = channels.size == stride ? 1 : pixels.size;
  const int64_t length = channels.size == stride ? pixels.size * stride : channels.size;
  for (int64_t run = 0; run < runs; ++run) {
    const int64_t offset = (pixels.begin + run) * stride + channels.begin;
    uint8_t* codes = static_cast<uint8_t*>(args.output.data) + offset;
    if (stage.table != nullptr) LookUp(stage.table, codes, codes, length);
    if (stage.residual == nullptr) continue;
    CodedBinary(CodedOp::kAdd, {codes, stage.own_coding},
                {stage.residual + offset, stage.residual_coding}, stage.sum, codes, length);
  }
}

void RunIntegerConvTasks(const FilterShape& shape, int64_t count, ThreadPool& pool,
                         std::byte* scratch, FunctionRef<void(int64_t, std::byte*)> body) {
  const int64_t bytes = IntegerConvScratch(shape);
  pool.ParallelFor(count, [&](int64_t task, int worker) { body(task, scratch + worker * bytes); });
}

// Each part of the rows reads all the weights, and each part of the columns prepares all the rows.
// So the threads share the rows out as long as each gets enough to repay reading the weights.
ProductSplit::ProductSplit(int64_t rows, int64_t most_rows, int64_t columns, int64_t products,
                           int threads, int64_t strip_rows)
    : total_rows(rows),
      total_columns(columns),
      strip(strip_rows),
      panel_parts(1, 1),
      row_parts(1, 1) {
  const int64_t wanted = DivideRoundUp(threads, products);
  const int64_t panels = DivideRoundUp(columns, kPanelPair);
  const int64_t fewest = DivideRoundUp(rows, most_rows);
  const int64_t ample_rows = std::min<int64_t>(48, most_rows / 2 + 1);
  const int64_t across =
      std::min(panels, DivideRoundUp(wanted, std::max(fewest, rows / ample_rows)));
  const int64_t strips = DivideRoundUp(rows, strip);
  row_parts = EvenParts(strips, std::min(strips, RoundUp(fewest, DivideRoundUp(wanted, across))));
  // A thread whose core is shared runs far slower, so the others need tasks to take from it.
  constexpr int64_t kTasksPerThread = 4;
  constexpr int64_t kFewestPanelPairs = 2;
  const int64_t spare =
      threads == 1 ? 1 : DivideRoundUp(kTasksPerThread * wanted, row_parts.count());
  panel_parts = EvenParts(panels, std::max(across, std::min(spare, panels / kFewestPanelPairs)));
}

Extent ProductSplit::Rows(int64_t task) const {
  return InUnits(row_parts[task % row_parts.count()], strip, total_rows);
}

Extent ProductSplit::Columns(int64_t task) const {
  return InUnits(panel_parts[task / row_parts.count()], kPanelPair, total_columns);
}

void ConvolveIntegers(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                      ThreadPool& pool, std::byte* scratch) {
  const FilterShape& shape = filter.shape;
  if (args.output_pixels() == 0 || shape.output_channels == 0) return;
  // Storing a result takes as long as some dozens of multiply-adds.
  const double cost = static_cast<double>(args.output_pixels() * shape.output_channels) *
                      static_cast<double>(shape.taps() * shape.group_inputs() + 16);
  ThreadPool& used = PoolFor(cost / 2, pool);
  if (filter.algorithm == kProduct) return ConvolveAsIntegerProduct(filter, args, used, scratch);
  if (filter.algorithm == kDepthwise) return ConvolveIntegerDepthwise(filter, args, used, scratch);
  ConvolveIntegerWinograd(filter, TileOf(filter.algorithm), args, used, scratch);
}

}  // namespace lampo::cpu
