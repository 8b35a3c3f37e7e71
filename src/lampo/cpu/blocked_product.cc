// A task computes one block of C. For each block of depths, it keeps a block of B in the level-2
// cache and passes every strip of A across it, so that a strip stays in the level-1 cache and C is
// written along its rows. Meanwhile the strips fetch the next block of B from memory. A is never
// packed. Only the depth of a block affects rounding, and it depends on the shapes alone.
#include "lampo/cpu/blocked_product.h"

#include <algorithm>
#include <array>
#include <limits>

#include "lampo/base/checked.h"
#include "lampo/cpu/half.h"

namespace lampo::cpu {
namespace {

// Two blocks of B, the current and the next, fit a level-2 cache of 512 KB with room for A and C.
constexpr int64_t kBlockFloats = 32 << 10;
// A block is never narrower than a panel, which may make it larger than that.
constexpr int64_t kPackingFloats = kMaxBlockDepth * kMaxPanelWidth;
constexpr int64_t kPartialFloats = 48 << 10;
constexpr int64_t kSpareFloats = kStripRows * kMaxBlockDepth;
static_assert(kBlockFloats <= kPackingFloats);
static_assert((kPackingFloats + kPartialFloats + kSpareFloats) * sizeof(float) <= kGemmScratch);

// Enough to hide the fetching of B, and few enough that the rows of A are still in a cache for
// the next block of columns.
constexpr int64_t kMaxBlockRows = 43 * kStripRows;
// With fewer rows or columns than this, a task spends too long fetching its operands.
constexpr int64_t kMinBlockRows = 8 * kStripRows;
constexpr int64_t kMinBlockColumns = 32;
// An unpacked B is read in place this many rows at a time, as streams that prefetchers can follow.
constexpr int64_t kInPlaceDepth = 16;

struct Blocking {
  int64_t width = 0;  // of a panel
  int64_t depth = 0;
  int64_t columns = 0;
  int64_t depth_blocks = 0;
  int64_t column_blocks = 0;
  int64_t row_blocks = 0;
  bool b_in_place = false;  // B is unpacked, and would be used too little to repay packing
  bool rows_first = false;  // consecutive tasks share their columns, rather than their rows
};

Blocking ChooseBlocking(const BlockedProduct& product, const ThreadPool& pool) {
  const GemmArgs& args = product.args;
  Blocking blocking;
  const int64_t width = blocking.width = PanelWidth(args.n);
  blocking.b_in_place = product.panels == nullptr && product.make_panels == nullptr &&
                        args.b.column_stride == 1 && args.m <= kStripRows;

  const bool long_rows = blocking.b_in_place && args.b.row_stride > 2 * kMaxPanelWidth;
  const int64_t max_depth = long_rows ? kInPlaceDepth : product.max_depth;
  blocking.depth_blocks = std::max<int64_t>(DivideRoundUp(args.k, max_depth), 1);
  blocking.depth = std::max<int64_t>(DivideRoundUp(args.k, blocking.depth_blocks), 1);

  const int64_t panels = DivideRoundUp(args.n, width);
  const int64_t block_floats = std::min(kBlockFloats, blocking.depth * kPartialFloats / kStripRows);
  const int64_t max_panels = std::max<int64_t>(block_floats / (blocking.depth * width), 1);
  int64_t block_panels = DivideRoundUp(panels, DivideRoundUp(panels, max_panels));
  int64_t max_rows = kMaxBlockRows;
  if (blocking.depth_blocks > 1) {
    max_rows = std::min(max_rows, kPartialFloats / (block_panels * width));
  }
  int64_t row_blocks = DivideRoundUp(args.m, max_rows);

  // Threads get more tasks by cutting the longer side, which rereads the smaller operand.
  const int64_t wanted = DivideRoundUp(TasksWanted(pool), product.count);
  while (row_blocks * DivideRoundUp(panels, block_panels) < wanted) {
    const int64_t rows = args.m / row_blocks;
    const int64_t columns = block_panels * width;
    const bool cut_rows = rows >= 2 * kMinBlockRows;
    const bool cut_columns = block_panels > 1 && columns > kMinBlockColumns;
    if (cut_rows && (rows >= columns || !cut_columns)) {
      row_blocks *= 2;
    } else if (cut_columns) {
      block_panels = DivideRoundUp(block_panels, 2);
    } else {
      break;
    }
  }
  blocking.columns = block_panels * width;
  blocking.column_blocks = DivideRoundUp(panels, block_panels);
  blocking.row_blocks = row_blocks;
  // Each thread starts on consecutive tasks, and so reads only its part of the larger operand.
  blocking.rows_first = args.m < args.n;
  return blocking;
}

struct Block {
  int64_t item = 0;
  Extent rows;
  Extent columns;
};

class BlockMultiplier {
 public:
  BlockMultiplier(const BlockedProduct& product, const Blocking& blocking)
      : product_(product), blocking_(blocking) {}

  int64_t tasks() const { return product_.count * blocking_.row_blocks * blocking_.column_blocks; }

  void Run(int64_t task, float* scratch) const {
    const Block block = BlockOf(task);
    const GemmArgs args = Shifted(product_.args, product_.offsets(block.item));
    const std::byte* panels = FirstPanelOf(block);
    const int64_t row_bytes = blocking_.width * BytesOf(product_.format);
    float* const packing = scratch;
    float* const partial = scratch == nullptr ? nullptr : packing + kPackingFloats;
    float* const spare = scratch == nullptr ? nullptr : partial + kPartialFloats;
    const EvenParts strips = StripsOf(block.rows.size);
    const EvenParts passes(args.k, blocking_.depth_blocks);
    std::array<DepthRun, kMaxDepthRuns> runs;

    for (int64_t pass = 0; pass < passes.count(); ++pass) {
      const Extent depth = passes[pass];
      const bool last = pass + 1 == passes.count();
      ProductStrip strip{.columns = block.columns.size,
                         .b_row_stride = blocking_.width,
                         .panel_columns = blocking_.width};
      if (panels != nullptr) {
        UsePanels(panels + depth.begin * row_bytes, depth.size, packing, strip);
        const std::byte* next =
            last ? FirstPanelOf(BlockOf((task + 1) % tasks())) : panels + depth.end() * row_bytes;
        strip.lookahead =
            Lookahead::FirstShare(next, row_bytes, args.k * row_bytes, strips.count());
      } else if (depth.size > 0) {
        UseUnpacked(args, block.columns, depth, packing, strip);
        strip.lookahead = Lookahead::None(strip.b);
      }
      strip.partial_stride = blocking_.columns;
      strip.c_stride = last ? args.c_stride : blocking_.columns;
      LocatedRows located;
      for (int64_t s = 0; s < strips.count(); ++s, strip.lookahead.Advance(depth.size)) {
        const Extent rows{block.rows.begin + strips[s].begin, strips[s].size};
        if (rows.end() <= located.regular_end) {
          strip.a_offset += strip.rows * located.row_step;
        } else if (depth.size > 0) {
          located = product_.locate({args.a.data, rows, depth, runs.data(), spare});
          strip.a = std::span(runs).first(located.runs);
          strip.a_offset = 0;
        }
        strip.rows = rows.size;
        if (pass > 0) strip.partial = partial + strips[s].begin * blocking_.columns;
        if (last) {
          strip.c = args.c + rows.begin * args.c_stride + block.columns.begin;
          FinishStrip(strip, args.stage.At(rows.begin, block.columns.begin));
        } else {
          strip.c = partial + strips[s].begin * blocking_.columns;
          SumStrip(strip);
        }
      }
    }
  }

 private:
  Block BlockOf(int64_t task) const {
    const int64_t row_blocks = blocking_.row_blocks;
    const int64_t column_blocks = blocking_.column_blocks;
    const int64_t index = task % (row_blocks * column_blocks);
    const int64_t row = blocking_.rows_first ? index % row_blocks : index / column_blocks;
    const int64_t column = blocking_.rows_first ? index / row_blocks : index % column_blocks;
    return {task / (row_blocks * column_blocks), EvenParts(product_.args.m, row_blocks)[row],
            FixedPart(product_.args.n, blocking_.columns, column)};
  }

  // Null if B is not packed.
  const std::byte* FirstPanelOf(const Block& block) const {
    if (product_.panels == nullptr) return nullptr;
    const int64_t offset = product_.offsets(block.item).b + block.columns.begin * product_.args.k;
    return product_.panels + offset * BytesOf(product_.format);
  }

  // Points the strip to `depth` rows of each of its panels. Those of 16-bit floats are widened
  // first, once for all the strips of the block.
  void UsePanels(const std::byte* panels, int64_t depth, float* packing,
                 ProductStrip& strip) const {
    const int64_t width = blocking_.width;
    const int64_t stride = product_.args.k * width;
    if (product_.format == FloatFormat::kFloat32) {
      strip.b = reinterpret_cast<const float*>(panels);
      strip.b_panel_stride = stride;
      return;
    }
    strip.b = packing;
    strip.b_panel_stride = depth * width;
    const auto widen = product_.format == FloatFormat::kFloat16 ? Float16ToFloat : BFloat16ToFloat;
    for (int64_t p = 0; p * width < strip.columns; ++p) {
      widen(reinterpret_cast<const uint16_t*>(panels) + p * stride,
            packing + p * strip.b_panel_stride, strip.b_panel_stride);
    }
  }

  // Points the strip to a block of a B that is not packed, which is packed now if it has to be.
  void UseUnpacked(const GemmArgs& args, Extent columns, Extent depth, float* packing,
                   ProductStrip& strip) const {
    const int64_t width = blocking_.width;
    if (product_.make_panels != nullptr) {
      strip.b = packing;
      strip.b_panel_stride = depth.size * width;
      return (*product_.make_panels)(depth, columns, width, packing);
    }
    const MatrixView b{
        args.b.data + depth.begin * args.b.row_stride + columns.begin * args.b.column_stride,
        args.b.row_stride, args.b.column_stride};
    // The last vector of a row may run on into later rows, but not past the end of B.
    const int64_t overrun = RoundUp(columns.end(), VectorWidth()) - args.n;
    const bool inside = overrun <= 0 || (b.row_stride == args.n &&
                                         overrun <= (args.k - depth.end()) * b.row_stride);
    if (blocking_.b_in_place && inside) {
      strip.b = b.data;
      strip.b_row_stride = b.row_stride;
      strip.b_panel_stride = width;
    } else {
      strip.b = packing;
      strip.b_panel_stride = depth.size * width;
      PackPanels({b.data, b.row_stride, b.column_stride}, depth.size, columns.size, width,
                 strip.b_panel_stride, packing);
    }
  }

  const BlockedProduct& product_;
  Blocking blocking_;
};

}  // namespace

void MultiplyInBlocks(const BlockedProduct& product, ThreadPool& pool, std::byte* scratch) {
  ThreadPool& used = PoolFor(ProductCost(product.args, product.count), pool);
  const BlockMultiplier multiplier(product, ChooseBlocking(product, used));
  RunMatrixTasks(multiplier.tasks(), used, scratch, kGemmScratch,
                 [&](int64_t task, float* own) { multiplier.Run(task, own); });
}

LocatedRows LocateMatrixRows(const MatrixView& a, const RowRequest& request) {
  DepthRun& run = request.runs[0];
  run.length = request.depth.size;
  for (int64_t i = 0; i < request.rows.size; ++i) {
    const float* row =
        request.a + (request.rows.begin + i) * a.row_stride + request.depth.begin * a.column_stride;
    if (a.column_stride == 1) {
      run.rows[i] = row;
    } else {
      float* copy = request.spare + i * run.length;
      for (int64_t k = 0; k < run.length; ++k) copy[k] = row[k * a.column_stride];
      run.rows[i] = copy;
    }
  }
  return {1, a.column_stride == 1 ? std::numeric_limits<int64_t>::max() : 0, a.row_stride};
}

GemmArgs Shifted(GemmArgs args, const GemmOffsets& offsets) {
  args.a.data += offsets.a;
  if (args.b.data != nullptr) args.b.data += offsets.b;
  args.c += offsets.c;
  if (args.stage.bias != nullptr) args.stage.bias += offsets.bias;
  if (args.stage.residual != nullptr) args.stage.residual += offsets.residual;
  return args;
}

double ProductCost(const GemmArgs& args, int64_t count) {
  // Moving an element takes about as long as this many multiply-adds.
  constexpr int64_t kTraffic = 4;
  return static_cast<double>(count) * static_cast<double>(args.m + kTraffic) *
         static_cast<double>(args.n + kTraffic) * static_cast<double>(args.k + kTraffic);
}

}  // namespace lampo::cpu
