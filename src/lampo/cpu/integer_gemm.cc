#include "lampo/cpu/integer_gemm.h"

#include <algorithm>
#include <cstring>

#include "lampo/base/error.h"
#include "lampo/cpu/integer_kernel.h"

namespace lampo::cpu {
namespace {

// The sums of a block and its rows of A take 260 KB, and stay in the level-2 cache.
constexpr int64_t kRows = kIntegerGemmRows;
static_assert(kRows <= kMaxIntegerRows && kRows % kAmxRows == 0);
constexpr int64_t kColumns = 192;
// One line more than the groups need, so that the rows fall in different sets of the cache.
constexpr int64_t kRowBytes = 4 * kMaxIntegerGroups + 64;
// A B that is not packed is packed this many columns at a time: a cache line of each row.
constexpr int64_t kLooseColumns = 64;

struct Workspace {
  int32_t sums[kRows * kColumns];
  std::byte rows[kRows * kRowBytes];
  int32_t tile[kIntegerTileBuffer];
  int32_t loose_panels[kMaxIntegerGroups * kLooseColumns];
  int32_t loose_sums[kLooseColumns];
  int32_t column_sums[kColumns];
  int32_t column_zeros[kColumns];
  int32_t bias[kColumns];
  int32_t row_sums[kRows];
};
static_assert(sizeof(Workspace) <= kIntegerGemmScratch);

// A zero point, moved along with its matrix into the range of int8 or of uint8.
int32_t ZeroAt(const ZeroPoints& zeros, int64_t line, bool is_signed, bool as_signed) {
  const int32_t code = zeros.data == nullptr ? 0 : zeros.data[zeros.varies ? line : 0];
  return (is_signed ? code ^ 0x80 : code) - (as_signed ? 128 : 0);
}

// The kernels multiply the codes as they are, and the zero points are accounted for afterwards:
//   sum (a - za) (b - zb) = sum a b - za sum b - zb (sum a - k za).
class BlockProduct {
 public:
  BlockProduct(const IntegerGemmArgs& args, Extent rows, Workspace& space)
      : args_(args),
        packed_(args.packed_b),
        rows_(rows),
        space_(space),
        method_(ChooseIntegerMethod(rows.size, packed_ != nullptr ? packed_->large_share() : 1)),
        widens_(method_ == IntegerMethod::kWiden),
        depth_unit_(method_ == IntegerMethod::kAmx ? kAmxDepth : 4),
        signed_rows_(KernelTakesSignedRows()) {}

  void Compute(Extent columns) {
    const bool b_signed = packed_ != nullptr ? packed_->is_signed() : args_.b.is_signed;
    bool b_has_zeros = false;
    for (int64_t j = 0; j < columns.size; ++j) {
      space_.column_zeros[j] = ZeroAt(args_.b_zero, columns.begin + j, b_signed, true);
      b_has_zeros = b_has_zeros || space_.column_zeros[j] != 0;
    }
    if (packed_ == nullptr) std::fill_n(space_.column_sums, kColumns, 0);
    if (args_.k == 0) std::fill_n(space_.sums, rows_.size * kColumns, 0);
    const int64_t most = MaxDepth();
    const int64_t parts = DivideRoundUp(args_.k, most);
    const int64_t depth = parts == 0 ? 0 : RoundUp(DivideRoundUp(args_.k, parts), depth_unit_);
    const bool prepares = parts != 1 || !prepared_ || (b_has_zeros && !summed_);
    if (prepares) std::fill_n(space_.row_sums, rows_.size, 0);
    for (int64_t done = 0; done < args_.k; done += depth) {
      const Extent part = {done, std::min(depth, args_.k - done)};
      if (prepares) PrepareRows(part, b_has_zeros);
      Sum(part, columns);
    }
    Finish(columns, b_has_zeros);
  }

 private:
  int64_t MaxDepth() const {
    // A few rows read each panel from end to end, which is what memory delivers fastest.
    constexpr int64_t kFewRows = 4;
    const bool in_place = method_ == IntegerMethod::kDot || method_ == IntegerMethod::kSplit;
    if (packed_ != nullptr && in_place && rows_.size <= kFewRows) {
      return kRows / kFewRows * 4 * kMaxIntegerGroups;
    }
    return kMaxIntegerGroups * (widens_ ? 2 : 4);
  }

  void PrepareRows(Extent depth, bool with_sums) {
    const ByteView a = args_.a.At(rows_.begin, depth.begin);
    prepared_ = true;
    summed_ = with_sums;
    if (!widens_ && !with_sums && a.is_signed == signed_rows_ && a.column_stride == 1 &&
        depth.size % depth_unit_ == 0) {
      a_ = reinterpret_cast<const std::byte*>(a.data);
      a_row_bytes_ = a.row_stride;
      return;
    }
    a_ = space_.rows;
    a_row_bytes_ = RoundUp(depth.size * (widens_ ? 2 : 1), 64) | 64;
    PrepareIntegerRows(a, rows_.size, depth.size, widens_, space_.rows, a_row_bytes_,
                       with_sums ? space_.row_sums : nullptr);
    const int64_t padding = RoundUp(depth.size, depth_unit_) - RoundUp(depth.size, 4);
    for (int64_t i = 0; padding > 0 && i < rows_.size; ++i) {
      std::memset(space_.rows + i * a_row_bytes_ + RoundUp(depth.size, 4), 0, padding);
    }
  }

  void Sum(Extent depth, Extent columns) {
    const int64_t quads = DivideRoundUp(depth.size, 4);
    IntegerBlock block = {.method = method_,
                          .rows = rows_.size,
                          .columns = columns.size,
                          .groups = widens_ ? 2 * quads : quads,
                          .a = a_,
                          .a_row_bytes = a_row_bytes_,
                          .b = space_.loose_panels,
                          .b_panel_stride = quads * kIntegerPanel,
                          .sums = space_.sums,
                          .sums_stride = kColumns,
                          .add = depth.begin > 0,
                          .buffer = space_.tile};
    if (packed_ != nullptr) {
      const int64_t all_quads = DivideRoundUp(args_.k, 4);
      block.b = reinterpret_cast<const int32_t*>(packed_->panels()) + columns.begin * all_quads +
                depth.begin / 4 * kIntegerPanel;
      block.b_panel_stride = all_quads * kIntegerPanel;
      return MultiplyIntegerBlock(block);
    }
    for (int64_t j = 0; j < columns.size; j += kLooseColumns) {
      block.columns = std::min(kLooseColumns, columns.size - j);
      block.sums = space_.sums + j;
      PackBytePanels(args_.b.At(depth.begin, columns.begin + j), depth.size, block.columns,
                     reinterpret_cast<int8_t*>(space_.loose_panels), space_.loose_sums);
      AddMultiples(1, space_.loose_sums, 0, space_.loose_sums, block.columns,
                   space_.column_sums + j);
      MultiplyIntegerBlock(block);
    }
  }

  void Finish(Extent columns, bool b_has_zeros) {
    const int32_t* column_sums =
        packed_ != nullptr ? packed_->sums() + columns.begin : space_.column_sums;
    const auto row_zero = [&](int64_t i) {
      return ZeroAt(args_.a_zero, rows_.begin + i, args_.a.is_signed, signed_rows_);
    };
    IntegerOutput output = args_.output.At(rows_.begin, columns.begin);
    if (b_has_zeros || args_.a_zero.varies) {
      for (int64_t i = 0; i < rows_.size; ++i) {
        const auto excess = static_cast<int32_t>(args_.k * row_zero(i) - space_.row_sums[i]);
        AddMultiples(-row_zero(i), column_sums, excess, space_.column_zeros, columns.size,
                     space_.sums + i * kColumns);
      }
    } else {
      // What is left is the same for every row, and so joins the bias.
      std::fill_n(space_.bias, kColumns, 0);
      if (output.bias != nullptr) std::copy_n(output.bias, columns.size, space_.bias);
      AddMultiples(-row_zero(0), column_sums, 0, column_sums, columns.size, space_.bias);
      output.bias = space_.bias;
    }
    FinishIntegerSums(space_.sums, kColumns, rows_.size, columns.size, output);
  }

  const IntegerGemmArgs& args_;
  const PackedIntegers* packed_;
  Extent rows_;
  Workspace& space_;
  IntegerMethod method_;
  bool widens_;
  int64_t depth_unit_;  // the kernel reads the rows of A to a multiple of this
  bool signed_rows_;
  // The rows of A as the kernel takes them, which serve all columns if they have the whole depth.
  bool prepared_ = false;
  bool summed_ = false;
  const std::byte* a_ = nullptr;
  int64_t a_row_bytes_ = 0;
};

}  // namespace

int64_t IntegerStripRows() {
  return ChooseIntegerMethod(kRows, 0) == IntegerMethod::kAmx ? kAmxRows : 1;
}

void IntegerGemmPart(const IntegerGemmArgs& args, Extent rows, Extent columns, std::byte* scratch) {
  const PackedIntegers* packed = args.packed_b;
  if (packed != nullptr && (packed->k() != args.k || packed->n() != args.n)) {
    Fail(ErrorKind::kInternal, "the product needs B to be [{}, {}], but it was packed as [{}, {}]",
         args.k, args.n, packed->k(), packed->n());
  }
  if (rows.size == 0) return;
  // Whole strips, shared evenly. The kernels other than AMX's take four or six rows at a time.
  const int64_t height = RoundUp(DivideRoundUp(rows.size, DivideRoundUp(rows.size, kRows)),
                                 std::max<int64_t>(IntegerStripRows(), 12));
  for (int64_t i = rows.begin; i < rows.end(); i += height) {
    BlockProduct block(args, {i, std::min(height, rows.end() - i)},
                       *reinterpret_cast<Workspace*>(scratch));
    for (int64_t j = columns.begin; j < columns.end(); j += kColumns) {
      block.Compute({j, std::min(kColumns, columns.end() - j)});
    }
  }
}

void IntegerGemm(const IntegerGemmArgs& args, ThreadPool& pool, std::byte* scratch) {
  BatchedIntegerGemm(
      1, [&](int64_t) { return args; }, pool, scratch);
}

void BatchedIntegerGemm(int64_t count, FunctionRef<IntegerGemmArgs(int64_t)> product,
                        ThreadPool& pool, std::byte* scratch) {
  if (count == 0) return;
  const IntegerGemmArgs first = product(0);
  if (first.m == 0 || first.n == 0) return;
  // In the time of a float multiply-add there are two of these, or half a byte of B is fetched.
  const double cost = static_cast<double>(count) * static_cast<double>(first.n) *
                      static_cast<double>(first.k + 16) * static_cast<double>(first.m + 4) / 2;
  ThreadPool& workers = PoolFor(cost, pool);
  const int64_t wanted = DivideRoundUp(TasksWanted(workers), count);
  constexpr int64_t kUnit = 2 * kIntegerPanel;
  const int64_t units = DivideRoundUp(first.n, kUnit);
  // Each part of the rows reads B again, and each part of the columns A, so neither gets too thin.
  int64_t down = std::min(wanted, DivideRoundUp(first.m, kRows));
  const int64_t across = std::clamp<int64_t>(units / 2, 1, DivideRoundUp(wanted, down));
  down = std::max(down, std::min(wanted / across, first.m / 48));
  const int64_t strip = std::max<int64_t>(IntegerStripRows(), 4);
  const EvenParts strips(DivideRoundUp(first.m, strip), down);
  const EvenParts panels(units, across);
  RunMatrixTasks(count * down * across, workers, scratch, kIntegerGemmScratch,
                 [&](int64_t task, float* space) {
                   IntegerGemmPart(product(task / across / down),
                                   InUnits(strips[task / across % down], strip, first.m),
                                   InUnits(panels[task % across], kUnit, first.n),
                                   reinterpret_cast<std::byte*>(space));
                 });
}

void MultiplyWords(int64_t m, int64_t n, int64_t k, const int16_t* a, int64_t a_stride,
                   const int16_t* b_panels, int32_t* sums, int64_t sums_stride) {
  const int64_t groups = k / 2;
  for (int64_t done = 0; done == 0 || done < groups; done += kMaxIntegerGroups) {
    MultiplyIntegerBlock({.method = IntegerMethod::kAllWords,
                          .rows = m,
                          .columns = n,
                          .groups = std::min(kMaxIntegerGroups, groups - done),
                          .a = reinterpret_cast<const std::byte*>(a + 2 * done),
                          .a_row_bytes = 2 * a_stride,
                          .b = reinterpret_cast<const int32_t*>(b_panels) + done * kIntegerPanel,
                          .b_panel_stride = groups * kIntegerPanel,
                          .sums = sums,
                          .sums_stride = sums_stride,
                          .add = done > 0});
  }
}

}  // namespace lampo::cpu
