// The part of B that an integer kernel multiplies at a time, and the copies that suit it to a step.

// Highway includes this once for each instruction set, so the guard toggles.
#if defined(LAMPO_CPU_INTEGER_TILES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMPO_CPU_INTEGER_TILES_INL_H_
#undef LAMPO_CPU_INTEGER_TILES_INL_H_
#else
#define LAMPO_CPU_INTEGER_TILES_INL_H_
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "lampo/cpu/integer_kernel.h"
#include "lampo/cpu/integer_steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {

/// The columns of B that a kernel multiplies at a time, laid out as panels.
struct IntegerTile {
  const int32_t* b;
  int64_t panel_stride;
  // Rows that follow those of the block's groups, and the group of A that each one meets.
  int64_t extra_rows = 0;
  const int32_t* extra_groups = nullptr;
  // If set, what the sums have too much, for each of the tile's columns and the block's rows.
  const int32_t* column_excess = nullptr;
  const int32_t* row_excess = nullptr;

  int64_t OffsetOf(int64_t vector) const {
    const int64_t column = vector * kGroupLanes;
    return column / kIntegerPanel * panel_stride + column % kIntegerPanel;
  }
};

#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
inline constexpr int64_t kBufferPanel = kIntegerTileBuffer / 2;

/// Copies a tile of bytes as int16, and sums what CrossedWordStep adds to each column.
HWY_INLINE void Widen(const IntegerTile& from, int64_t rows, int32_t* buffer,
                      int32_t* column_excess) {
  const Groups d;
  const hn::Repartition<int16_t, Groups> d16;
  const auto words = [d](GroupVector low, GroupVector high) HWY_ATTR {
    return hn::Or(hn::And(low, hn::Set(d, 0xFFFF)), hn::ShiftLeft<16>(high));
  };
  for (int v = 0; v < CrossedWordStep::kVectors; ++v) {
    int32_t* to = buffer + IntegerTile{buffer, kBufferPanel}.OffsetOf(v);
    GroupVector excess = hn::Zero(d);
    for (int64_t row = 0; row < rows; ++row, to += 2 * kIntegerPanel) {
      const auto bytes =
          hn::BitCast(d16, hn::Load(d, from.b + row * kIntegerPanel + from.OffsetOf(v)));
      const GroupVector even = hn::BitCast(d, hn::ShiftRight<8>(hn::ShiftLeft<8>(bytes)));
      const GroupVector odd = hn::BitCast(d, hn::ShiftRight<8>(bytes));
      const GroupVector first = words(even, odd);
      const GroupVector second = words(hn::ShiftRight<16>(even), hn::ShiftRight<16>(odd));
      hn::Store(first, d, to);
      hn::Store(second, d, to + kIntegerPanel);
      WordStep::Add(first, second, excess);
    }
    hn::Store(excess, d, column_excess + v * kGroupLanes);
  }
}

/// What CrossedWordStep adds to a row of A.
HWY_INLINE int32_t ExcessOfRow(const int32_t* row, int64_t groups) {
  const Groups d;
  GroupVector twice = hn::Zero(d);
  ForEachVector(d, groups, [&](int64_t g, auto lanes) HWY_ATTR {
    const GroupVector words = lanes.Load(d, row + g);
    WordStep::Add(words, hn::Reverse2(d, words), twice);
  });
  return hn::GetLane(hn::SumOfLanes(d, twice)) / 2;
}
#endif

#if LAMPO_X86_VECTORS
/// Copies a tile so that no sum of its products with uint8 leaves an int16. Whatever would is
/// replaced by zeros, and goes in an extra row.
class SafeTile {
 public:
  SafeTile(int32_t* buffer, int32_t* extra_groups) : buffer_(buffer), extra_groups_(extra_groups) {}

  IntegerTile tile() const { return {buffer_, kBufferPanel, extra_rows_, extra_groups_}; }

  HWY_INLINE void ForPairs(const IntegerTile& from, int64_t groups) {
    rows_ = groups;
    extra_rows_ = 0;
    for (int64_t g = 0; g < groups; ++g) PutPairs(Load(from, g), g, g);
  }

  /// Gives up once the extra rows cost more than DoublePairStep gains.
  HWY_INLINE bool ForDoublePairs(const IntegerTile& from, int64_t groups) {
    rows_ = groups / 2 * 2;
    extra_rows_ = 0;
    for (int64_t g = 0; g < rows_; g += 2) {
      const Row first = Load(from, g);
      const Row second = Load(from, g + 1);
      if (HWY_LIKELY(FitTogether(first, second))) {
        Put(first, g);
        Put(second, g + 1);
        continue;
      }
      PutPairs(first, g, g);
      Put({hn::Zero(d), hn::Zero(d)}, g + 1);
      PutPairs(second, AddRow(g + 1), g + 1);
      if (5 * extra_rows_ > groups) return false;
    }
    if (rows_ < groups) PutPairs(Load(from, rows_), AddRow(rows_), rows_);
    return true;
  }

 private:
  static constexpr Groups d = {};
  using Words = hn::Repartition<int16_t, Groups>;
  struct Row {
    GroupVector left, right;
  };

  static HWY_INLINE Row Load(const IntegerTile& from, int64_t row) {
    const int32_t* b = from.b + row * kIntegerPanel;
    return {hn::Load(d, b), hn::Load(d, b + from.OffsetOf(1))};
  }

  static HWY_INLINE auto PairSums(GroupVector bytes) {
    return SaturatedPairSums(hn::Set(d, 0x01010101), bytes);
  }

  // Twice the sum of the positive bytes of two pairs, or of the negative ones, if that is larger.
  static HWY_INLINE auto Reach(GroupVector first, GroupVector second) {
    const auto sizes = [](GroupVector bytes) HWY_ATTR {
      const auto absolute = hn::Abs(hn::BitCast(hn::Repartition<int8_t, Groups>(), bytes));
      return SaturatedPairSums(hn::BitCast(d, absolute), hn::Set(d, 0x01010101));
    };
    return hn::Add(hn::Add(sizes(first), sizes(second)),
                   hn::Abs(hn::Add(PairSums(first), PairSums(second))));
  }

  static HWY_INLINE bool FitTogether(const Row& first, const Row& second) {
    const auto reach = hn::Max(Reach(first.left, second.left), Reach(first.right, second.right));
    return hn::AllFalse(Words(), hn::Gt(reach, hn::Set(Words(), 2 * kMaxPairSum)));
  }

  int64_t AddRow(int64_t group) {
    extra_groups_[extra_rows_] = static_cast<int32_t>(group);
    return rows_ + extra_rows_++;
  }

  HWY_INLINE void Put(const Row& bytes, int64_t row) const {
    hn::Store(bytes.left, d, buffer_ + row * kIntegerPanel);
    hn::Store(bytes.right, d, buffer_ + row * kIntegerPanel + tile().OffsetOf(1));
  }

  // A row with a large pair keeps the first of every pair.
  HWY_INLINE void PutPairs(const Row& bytes, int64_t row, int64_t group) {
    const auto largest = hn::Max(hn::Abs(PairSums(bytes.left)), hn::Abs(PairSums(bytes.right)));
    if (HWY_LIKELY(hn::AllFalse(Words(), hn::Gt(largest, hn::Set(Words(), kMaxPairSum))))) {
      return Put(bytes, row);
    }
    const GroupVector firsts = hn::Set(d, 0x00FF00FF);
    Put({hn::And(firsts, bytes.left), hn::And(firsts, bytes.right)}, row);
    Put({hn::AndNot(firsts, bytes.left), hn::AndNot(firsts, bytes.right)}, AddRow(group));
  }

  int32_t* buffer_;
  int32_t* extra_groups_;
  int64_t rows_ = 0;
  int64_t extra_rows_ = 0;
};
#endif

}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
