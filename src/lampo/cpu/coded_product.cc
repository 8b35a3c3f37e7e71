#include "lampo/cpu/coded_product.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "lampo/cpu/blocked_product.h"
#include "lampo/cpu/grain.h"
#include "lampo/cpu/integer_rows.h"
#include "lampo/cpu/nibble_dot.h"
#include "lampo/cpu/nibble_floats.h"

namespace lampo::cpu {
namespace {

// A group of columns stays in the level-2 cache while the rows pass it, and repays FinishSums.
constexpr int64_t kGroupColumns = 256;
// One row reads the weight just once, which is quickest in long streams.
constexpr int64_t kOneRowColumns = kNibbleTileRows * kGroupColumns;
constexpr int64_t kOneRowTaskBytes = 256 << 10;
// Enough to hide the fetching of a group, and few enough to share that cache with it.
constexpr int64_t kTaskRows = 16 * kNibbleTileRows;
// With more rows, decoding the weight once is quicker than doing so for each.
constexpr int64_t kMaxFloatRows = 2;

template <typename Weight>
void MultiplyDecoded(const CodedProduct& product, const Weight& b, int64_t k, int64_t n,
                     ThreadPool& pool) {
  if (product.m == 0 || n == 0) return;
  const GemmArgs args{.m = product.m,
                      .n = n,
                      .k = k,
                      .a = {product.a, k},
                      .c = product.c,
                      .c_stride = n,
                      .stage = product.stage};
  const auto no_offsets = [](int64_t) { return GemmOffsets(); };
  const auto locate = [&](const RowRequest& request) { return LocateMatrixRows(args.a, request); };
  const auto decode = [&](Extent depth, Extent columns, int64_t width, float* panels) {
    DecodePanels(b, depth, columns, width, panels);
  };
  const PanelMaker maker = decode;
  MultiplyInBlocks(
      {.args = args, .count = 1, .offsets = no_offsets, .locate = locate, .make_panels = &maker},
      pool, product.scratch);
}

// `sum(rows, panels, sums)` writes rows that are kGroupColumns apart.
void MultiplyInTiles(const CodedProduct& product, const NibbleLayout& layout, ThreadPool& pool,
                     FunctionRef<void(Extent rows, Extent panels, float* sums)> sum) {
  const int64_t n = layout.n;
  const int64_t panels = DivideRoundUp(n, layout.width);
  const int64_t group_panels = (product.m == 1 ? kOneRowColumns : kGroupColumns) / layout.width;
  ThreadPool& used =
      PoolFor(static_cast<double>(product.m) * static_cast<double>(n * layout.k), pool);
  const int64_t row_parts = DivideRoundUp(product.m, kTaskRows);
  int64_t wanted = DivideRoundUp(TasksWanted(used), row_parts);
  if (product.m == 1) {
    const int64_t each = panels * layout.panel_bytes() / (kOneRowTaskBytes * used.size());
    wanted = std::min(wanted, std::max<int64_t>(each, 1) * used.size());
  }
  const EvenParts parts(panels, std::min(panels, wanted));
  RunMatrixTasks(row_parts * parts.count(), used, nullptr, 0, [&](int64_t task, float*) {
    const Extent part = parts[task % parts.count()];
    const Extent rows = FixedPart(product.m, kTaskRows, task / parts.count());
    alignas(kAlignment) std::array<float, kNibbleTileRows * kGroupColumns> sums;
    for (int64_t first = part.begin; first < part.end(); first += group_panels) {
      const Extent group{first, std::min(group_panels, part.end() - first)};
      const int64_t column = first * layout.width;
      const int64_t columns = std::min(group.size * layout.width, n - column);
      for (int64_t row = rows.begin; row < rows.end(); row += kNibbleTileRows) {
        const Extent tile{row, std::min(kNibbleTileRows, rows.end() - row)};
        sum(tile, group, sums.data());
        FinishSums(sums.data(), kGroupColumns, tile.size, columns, product.stage.At(row, column),
                   product.c + row * n + column, n);
      }
    }
  });
}

// Returns false, with no result written, if a row has to stay in floats.
bool MultiplyIntegers(const CodedProduct& product, const NibbleMatrix& b, const IntegerRows& rows,
                      ThreadPool& pool) {
  const NibbleLayout& layout = b.layout();
  std::atomic<bool> written = true;
  pool.ParallelRanges(product.m, GrainFor(layout.k), [&](int64_t begin, int64_t end, int) {
    for (int64_t i = begin; i < end; ++i) {
      if (!WriteIntegerRow(product.a + i * layout.k, layout, rows, i)) written = false;
    }
  });
  if (!written) return false;
  MultiplyInTiles(product, layout, pool, [&](Extent tile, Extent panels, float* sums) {
    SumIntegerRows(rows, tile, b, panels, sums, kGroupColumns);
  });
  return true;
}

}  // namespace

void MultiplyCoded(const CodedProduct& product, const CodedWeight& b, ThreadPool& pool) {
  MultiplyDecoded(product, b, b.k, b.n, pool);
}

void MultiplyCoded(const CodedProduct& product, const NibbleMatrix& b, RowPrecision precision,
                   std::byte* row_scratch, ThreadPool& pool) {
  if (product.m == 0) return;
  const NibbleLayout& layout = b.layout();
  // A second plane doubles the work in integers, but not in floats.
  const bool repays = precision == RowPrecision::kBytes ||
                      product.m * layout.planes * layout.planes <= kMaxSplitRows;
  if (repays && layout.zero_points != ZeroStorage::kFloats && MultipliesBytesQuickly() &&
      MultiplyIntegers(product, b, {layout, precision, product.m, row_scratch}, pool)) {
    return;
  }
  if (product.m > kMaxFloatRows) return MultiplyDecoded(product, b, layout.k, layout.n, pool);
  MultiplyInTiles(product, layout, pool, [&](Extent tile, Extent panels, float* sums) {
    for (int64_t i = 0; i < tile.size; ++i) {
      SumFloatRow(product.a + (tile.begin + i) * layout.k, b, panels, sums + i * kGroupColumns);
    }
  });
}

}  // namespace lampo::cpu
