#include "lampo/cpu/integer_kernel.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "lampo/cpu/dot_instructions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/integer_steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr Groups d;

// The columns of B that a kernel multiplies at a time, laid out as panels.
struct Tile {
  const int32_t* b;
  int64_t panel_stride;
  // Rows that follow those of the block's groups, and the group of A that each one meets.
  int64_t extra_rows = 0;
  const int32_t* extra_groups = nullptr;

  int64_t OffsetOf(int64_t vector) const {
    const int64_t column = vector * kGroupLanes;
    return column / kIntegerPanel * panel_stride + column % kIntegerPanel;
  }
};

// The addresses are only hints, so they are integers, and may run past the end of a buffer.
template <int kLocality>
HWY_INLINE void FetchRow(const int32_t* panel, int64_t row) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(panel) + row * kIntegerPanel * 4;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, kLocality);
}

template <class Step, int kRows>
HWY_INLINE void AddGroup(const std::byte* a, int64_t a_row_bytes, const Tile& tile,
                         const int32_t* b, GroupVector (&sums)[kRows][Step::kVectors]) {
  GroupVector row[Step::kVectors];
  LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) {
    row[v] = hn::Load(d, b + tile.OffsetOf(v));
  }
  LAMPO_UNROLLED for (int i = 0; i < kRows; ++i) {
    int32_t group = 0;
    std::memcpy(&group, a + i * a_row_bytes, sizeof group);
    const GroupVector groups = hn::Set(d, group);
    LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) Step::Add(groups, row[v], sums[i][v]);
  }
}

template <class Step, int kRows>
HWY_INLINE void SumTile(const IntegerBlock& block, const Tile tile, int64_t row, int64_t column) {
  GroupVector sums[kRows][Step::kVectors];
  const int64_t stride = block.sums_stride;
  int32_t* to = block.sums + row * stride + column;
  const bool add = block.add;
  LAMPO_UNROLLED for (int i = 0; i < kRows; ++i) {
    LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) {
      sums[i][v] = add ? hn::LoadU(d, to + i * stride + v * kGroupLanes) : hn::Zero(d);
    }
  }
  const int64_t a_row_bytes = block.a_row_bytes;
  const std::byte* const a = block.a + row * a_row_bytes;
  const std::byte* const end = a + 4 * block.groups;
  const int32_t* b = tile.b;
  HWY_UNROLL(2) for (const std::byte* group = a; group != end; group += 4, b += kIntegerPanel) {
    // With so few rows, memory sets the pace.
    if constexpr (kRows <= SplitStep::kRows) FetchRow<3>(b, 32);
    AddGroup<Step>(group, a_row_bytes, tile, b, sums);
  }
#if LAMPO_X86_VECTORS
  if constexpr (std::is_same_v<Step, PairStep>) {
    HWY_UNROLL(1) for (int64_t e = 0; e < tile.extra_rows; ++e, b += kIntegerPanel) {
      AddGroup<Step>(a + 4 * int64_t{tile.extra_groups[e]}, a_row_bytes, tile, b, sums);
    }
  }
#endif
  LAMPO_UNROLLED for (int i = 0; i < kRows; ++i) {
    LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) {
      hn::StoreU(sums[i][v], d, to + i * stride + v * kGroupLanes);
    }
  }
}

// Every row of the block by one tile. Meanwhile, `ahead` lines from `next` on are fetched.
template <class Step, int kRows = Step::kRows>
HWY_INLINE void SumRows(const IntegerBlock& block, const Tile& tile, int64_t column, int64_t row,
                        const int32_t* next, int64_t ahead) {
  const int64_t share = ahead == 0 ? 0 : ahead / std::max<int64_t>(block.rows / kRows, 1) + 1;
  for (int64_t line = 0; row + kRows <= block.rows; row += kRows) {
    for (const int64_t last = line + share; line < last; ++line) FetchRow<2>(next, line);
    SumTile<Step, kRows>(block, tile, row, column);
  }
  if constexpr (kRows > 1) SumRows<Step, kRows - 1>(block, tile, column, row, next, 0);
}

// `rewrite` turns a tile of B into the one that Step takes.
template <class Step, class Rewrite>
HWY_INLINE void SumTiles(const IntegerBlock& block, int64_t b_rows, const Rewrite& rewrite) {
  constexpr int64_t kWidth = Step::kVectors * kGroupLanes;
  constexpr int64_t kPanels = std::max<int64_t>(kWidth / kIntegerPanel, 1);
  for (int64_t column = 0; column < block.columns; column += kWidth) {
    const int32_t* panel = block.b + column / kIntegerPanel * block.b_panel_stride;
    const bool fetches = block.rows > SplitStep::kRows && column % kIntegerPanel == 0 &&
                         column + kPanels * kIntegerPanel < block.columns;
    SumRows<Step>(block, rewrite(Tile{panel + column % kIntegerPanel, block.b_panel_stride}),
                  column, 0, fetches ? panel + kPanels * block.b_panel_stride : panel,
                  fetches ? kPanels * b_rows : 0);
  }
}

struct AsItIs {
  HWY_INLINE Tile operator()(const Tile& tile) const { return tile; }
};

LAMPO_DOT_ATTR HWY_NOINLINE void SumByDots(const IntegerBlock& block) {
  SumTiles<DotStep>(block, block.groups, AsItIs());
}

HWY_NOINLINE void SumBySplitting(const IntegerBlock& block) {
  SumTiles<SplitStep>(block, block.groups, AsItIs());
}

constexpr int64_t kBufferPanel = kIntegerTileBuffer / 2;

HWY_INLINE Tile Widened(const Tile& from, int64_t rows, int32_t* buffer) {
  const Tile to = {buffer, kBufferPanel};
  const auto words = [](GroupVector low, GroupVector high) HWY_ATTR {
    return hn::Or(hn::And(low, hn::Set(d, 0xFFFF)), hn::ShiftLeft<16>(high));
  };
  for (int64_t row = 0; row < rows; ++row, buffer += 2 * kIntegerPanel) {
    LAMPO_UNROLLED for (int v = 0; v < WordStep::kVectors; ++v) {
      const GroupVector bytes = hn::Load(d, from.b + row * kIntegerPanel + from.OffsetOf(v));
#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
      const hn::Repartition<int16_t, Groups> d16;
      const GroupVector even =
          hn::BitCast(d, hn::ShiftRight<8>(hn::ShiftLeft<8>(hn::BitCast(d16, bytes))));
      const GroupVector odd = hn::BitCast(d, hn::ShiftRight<8>(hn::BitCast(d16, bytes)));
      const GroupVector first = words(even, odd);
      const GroupVector second = words(hn::ShiftRight<16>(even), hn::ShiftRight<16>(odd));
#else
      const GroupVector first = words(FieldOf<8, 0>(bytes), FieldOf<8, 1>(bytes));
      const GroupVector second = words(FieldOf<8, 2>(bytes), FieldOf<8, 3>(bytes));
#endif
      hn::Store(first, d, buffer + to.OffsetOf(v));
      hn::Store(second, d, buffer + kIntegerPanel + to.OffsetOf(v));
    }
  }
  return to;
}

HWY_NOINLINE void SumByWords(const IntegerBlock& block) {
  const bool widens = block.method == IntegerMethod::kWiden;
  const int64_t rows = widens ? block.groups / 2 : block.groups;
  SumTiles<WordStep>(block, rows, [&](const Tile& tile) HWY_ATTR {
    return widens ? Widened(tile, rows, block.buffer) : tile;
  });
}

#if LAMPO_X86_VECTORS
// A row with a large pair keeps the first of every pair. The seconds make an extra row.
HWY_INLINE Tile WithoutLargePairs(const Tile& from, int64_t rows, int32_t* buffer,
                                  int32_t* extra_groups) {
  const hn::Repartition<int16_t, Groups> d16;
  Tile to = {buffer, kBufferPanel, 0, extra_groups};
  for (int64_t row = 0; row < rows; ++row) {
    GroupVector bytes[PairStep::kVectors];
    auto largest = hn::Zero(d16);
    LAMPO_UNROLLED for (int v = 0; v < PairStep::kVectors; ++v) {
      bytes[v] = hn::Load(d, from.b + row * kIntegerPanel + from.OffsetOf(v));
      hn::Store(bytes[v], d, buffer + row * kIntegerPanel + to.OffsetOf(v));
      largest = hn::Max(largest, hn::Abs(SaturatedPairSums(hn::Set(d, 0x01010101), bytes[v])));
    }
    if (HWY_LIKELY(hn::AllFalse(d16, hn::Gt(largest, hn::Set(d16, kMaxPairSum))))) continue;
    const GroupVector firsts = hn::Set(d, 0x00FF00FF);
    LAMPO_UNROLLED for (int v = 0; v < PairStep::kVectors; ++v) {
      int32_t* panel = buffer + to.OffsetOf(v);
      hn::Store(hn::And(firsts, bytes[v]), d, panel + row * kIntegerPanel);
      hn::Store(hn::AndNot(firsts, bytes[v]), d, panel + (rows + to.extra_rows) * kIntegerPanel);
    }
    extra_groups[to.extra_rows++] = static_cast<int32_t>(row);
  }
  return to;
}

HWY_NOINLINE void SumByPairs(const IntegerBlock& block) {
  int32_t extra_groups[kMaxIntegerGroups];
  SumTiles<PairStep>(block, block.groups, [&](const Tile& tile) HWY_ATTR {
    return WithoutLargePairs(tile, block.groups, block.buffer, extra_groups);
  });
}
#endif

bool HasDot() {
#if LAMPO_X86_VECTORS && HWY_TARGET <= HWY_AVX3
  return DotInstructions().avx512_vnni;
#elif LAMPO_X86_VECTORS
  return HWY_TARGET == HWY_AVX2 && DotInstructions().avx_vnni;
#else
  return !LAMPO_ARM_VECTORS || DotInstructions().arm_dot;
#endif
}

IntegerMethod ChooseMethod(int64_t rows, float large_share) {
  if (HasDot()) return IntegerMethod::kDot;
  if (rows <= SplitStep::kRows) return IntegerMethod::kSplit;
  // Beyond this, the extra rows cost more than PairStep gains.
  constexpr float kMaxLargeShare = 0.2f;
  return LAMPO_X86_VECTORS && large_share <= kMaxLargeShare ? IntegerMethod::kPairs
                                                            : IntegerMethod::kWiden;
}

void MultiplyBlock(const IntegerBlock& block) {
#if LAMPO_X86_VECTORS
  if (block.method == IntegerMethod::kPairs) return SumByPairs(block);
#endif
  if (block.method == IntegerMethod::kDot) return SumByDots(block);
  if (block.method == IntegerMethod::kSplit) return SumBySplitting(block);
  SumByWords(block);
}

bool TakesSignedRows() { return kSignedRows; }

template <typename T>
HWY_INLINE void PrepareRow(const ByteView& a, int64_t k, T* row, int32_t* sum) {
  const uint8_t to_unsigned = a.is_signed ? 0x80 : 0;
  constexpr int kBias = kSignedRows ? 128 : 0;
  if (a.column_stride == 1) {
    const hn::ScalableTag<T> dt;
    const hn::Rebind<uint8_t, decltype(dt)> d8;
    ForEachVector(dt, k, [&](int64_t p, auto lanes) HWY_ATTR {
      const auto codes = hn::Xor(lanes.Load(d8, a.data + p), hn::Set(d8, to_unsigned));
      if constexpr (sizeof(T) == 1) {
        hn::Store(hn::Xor(codes, hn::Set(dt, kBias)), dt, row + p);
      } else {
        hn::Store(hn::Sub(hn::PromoteTo(dt, codes), hn::Set(dt, kBias)), dt, row + p);
      }
    });
  } else {
    for (int64_t p = 0; p < k; ++p) {
      row[p] = static_cast<T>((*a.At(0, p).data ^ to_unsigned) - kBias);
    }
  }
  for (int64_t p = k; p % 4 != 0; ++p) row[p] = 0;
  if (sum == nullptr) return;
  GroupVector sums = hn::Zero(d);
  const auto* groups = reinterpret_cast<const int32_t*>(row);
  asm volatile("" ::: "memory");  // The elements are read back as groups.
  ForEachVector(d, DivideRoundUp(k, 4) * int64_t{sizeof(T)}, [&](int64_t g, auto lanes) HWY_ATTR {
    using Step = std::conditional_t<sizeof(T) == 1, SplitStep, WordStep>;
    Step::Add(lanes.Load(d, groups + g), hn::Set(d, sizeof(T) == 1 ? 0x01010101 : 0x00010001),
              sums);
  });
  *sum = static_cast<int32_t>(static_cast<uint32_t>(*sum) +
                              static_cast<uint32_t>(hn::GetLane(hn::SumOfLanes(d, sums))));
}

HWY_FLATTEN void PrepareRows(const ByteView& a, int64_t m, int64_t k, bool widen, std::byte* rows,
                             int64_t row_bytes, int32_t* sums) {
  for (int64_t i = 0; i < m; ++i, rows += row_bytes) {
    int32_t* sum = sums == nullptr ? nullptr : sums + i;
    if (widen) {
      PrepareRow(a.At(i, 0), k, reinterpret_cast<int16_t*>(rows), sum);
    } else {
      PrepareRow(a.At(i, 0), k, reinterpret_cast<uint8_t*>(rows), sum);
    }
  }
}

void AddMultiplesImpl(int32_t x, const int32_t* xs, int32_t y, const int32_t* ys, int64_t count,
                      int32_t* sums) {
  for (int64_t j = 0; j < count; j += kGroupLanes) {
    const GroupVector terms = hn::Add(hn::Mul(hn::Set(d, x), hn::LoadU(d, xs + j)),
                                      hn::Mul(hn::Set(d, y), hn::LoadU(d, ys + j)));
    hn::StoreU(hn::Add(hn::LoadU(d, sums + j), terms), d, sums + j);
  }
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(ChooseMethod);
HWY_EXPORT(TakesSignedRows);
HWY_EXPORT(PrepareRows);
HWY_EXPORT(MultiplyBlock);
HWY_EXPORT(AddMultiplesImpl);

IntegerMethod ChooseIntegerMethod(int64_t rows, float large_share) {
  return HWY_DYNAMIC_DISPATCH(ChooseMethod)(rows, large_share);
}

bool KernelTakesSignedRows() { return HWY_DYNAMIC_DISPATCH(TakesSignedRows)(); }

void PrepareIntegerRows(const ByteView& a, int64_t m, int64_t k, bool widen, std::byte* rows,
                        int64_t row_bytes, int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(PrepareRows)(a, m, k, widen, rows, row_bytes, sums);
}

void MultiplyIntegerBlock(const IntegerBlock& block) { HWY_DYNAMIC_DISPATCH(MultiplyBlock)(block); }

void AddMultiples(int32_t x, const int32_t* xs, int32_t y, const int32_t* ys, int64_t count,
                  int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(AddMultiplesImpl)(x, xs, y, ys, count, sums);
}

}  // namespace lampo::cpu
#endif
