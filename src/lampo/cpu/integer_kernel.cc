#include "lampo/cpu/integer_kernel.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "lampo/cpu/dot_instructions.h"
#include "lampo/cpu/integer_amx.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/integer_tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr Groups d;

// The addresses are only hints, so they are integers, and may run past the end of a buffer.
template <int kLocality>
HWY_INLINE void FetchRow(const int32_t* panel, int64_t row) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(panel) + row * kIntegerPanel * 4;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, kLocality);
}

HWY_INLINE GroupVector Repeated(const std::byte* a) {
  int32_t group = 0;
  std::memcpy(&group, a, sizeof group);
  return hn::Set(d, group);
}

template <class Step>
constexpr int kGroupsOf = requires(GroupVector v) {
  Step::Add(v, v, v);
}
? 1 : 2;

template <class Step, int kRows>
HWY_INLINE void AddGroups(const std::byte* a, int64_t a_row_bytes, const IntegerTile& tile,
                          const int32_t* b, GroupVector (&sums)[kRows][Step::kVectors]) {
  GroupVector rows[kGroupsOf<Step>][Step::kVectors];
  LAMPO_UNROLLED for (int g = 0; g < kGroupsOf<Step>; ++g) {
    LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) {
      rows[g][v] = hn::Load(d, b + g * kIntegerPanel + tile.OffsetOf(v));
    }
  }
  LAMPO_UNROLLED for (int i = 0; i < kRows; ++i) {
    const std::byte* group = a + i * a_row_bytes;
    LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) {
      if constexpr (kGroupsOf<Step> == 1) {
        Step::Add(Repeated(group), rows[0][v], sums[i][v]);
      } else {
        Step::Add(Repeated(group), rows[0][v], Repeated(group + 4), rows[1][v], sums[i][v]);
      }
    }
  }
}

template <class Step, int kRows>
HWY_INLINE void SumTile(const IntegerBlock& block, const IntegerTile tile, int64_t row,
                        int64_t column) {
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
  constexpr int64_t kGroups = kGroupsOf<Step>;
  const std::byte* const end = a + 4 * (block.groups / kGroups * kGroups);
  const int32_t* b = tile.b;
  HWY_UNROLL(2) for (const std::byte* group = a; group != end; group += 4 * kGroups) {
    // With so few rows, memory sets the pace.
    if constexpr (kRows <= SplitStep::kRows) FetchRow<3>(b, 32);
    AddGroups<Step>(group, a_row_bytes, tile, b, sums);
    b += kGroups * kIntegerPanel;
  }
#if LAMPO_X86_VECTORS
  if constexpr (std::is_same_v<Step, PairStep> || std::is_same_v<Step, DoublePairStep>) {
    HWY_UNROLL(1) for (int64_t e = 0; e < tile.extra_rows; ++e, b += kIntegerPanel) {
      AddGroups<PairStep>(a + 4 * int64_t{tile.extra_groups[e]}, a_row_bytes, tile, b, sums);
    }
  }
#endif
  LAMPO_UNROLLED for (int i = 0; i < kRows; ++i) {
    LAMPO_UNROLLED for (int v = 0; v < Step::kVectors; ++v) {
      if (kGroups == 2 && tile.row_excess != nullptr) {
        const GroupVector excess = hn::Add(hn::Load(d, tile.column_excess + v * kGroupLanes),
                                           hn::Set(d, tile.row_excess[row + i]));
        sums[i][v] = hn::Sub(sums[i][v], excess);
      }
      hn::StoreU(sums[i][v], d, to + i * stride + v * kGroupLanes);
    }
  }
}

// The lines of B that are fetched while a tile is multiplied.
struct Ahead {
  const int32_t* start = nullptr;
  int64_t lines = 0;
};

// The rows of the block from `row` on, by one tile.
template <class Step, int kRows = Step::kRows>
HWY_INLINE void SumRows(const IntegerBlock& block, const IntegerTile& tile, int64_t column,
                        Ahead ahead, int64_t row = 0) {
  const int64_t strips = std::max<int64_t>(block.rows / kRows, 1);
  const int64_t share = ahead.lines == 0 ? 0 : ahead.lines / strips + 1;
  for (int64_t line = 0; row + kRows <= block.rows; row += kRows) {
    for (const int64_t last = line + share; line < last; ++line) FetchRow<2>(ahead.start, line);
    SumTile<Step, kRows>(block, tile, row, column);
  }
  if constexpr (kRows > 1) SumRows<Step, kRows - 1>(block, tile, column, {}, row);
}

// The tiles of a block whose panels have `b_rows` rows, from left to right.
template <class Step>
struct TileCursor {
  static constexpr int64_t kWidth = Step::kVectors * kGroupLanes;
  static constexpr int64_t kPanels = std::max<int64_t>(kWidth / kIntegerPanel, 1);

  bool done() const { return column >= block.columns; }
  void Next() { column += kWidth; }
  const int32_t* panel() const { return block.b + column / kIntegerPanel * block.b_panel_stride; }
  IntegerTile tile() const { return {panel() + column % kIntegerPanel, block.b_panel_stride}; }
  Ahead ahead() const {
    if (column % kIntegerPanel != 0 || column + kPanels * kIntegerPanel >= block.columns) return {};
    return {panel() + kPanels * block.b_panel_stride, kPanels * b_rows};
  }

  const IntegerBlock& block;
  int64_t b_rows;
  int64_t column = 0;
};

template <class Step>
HWY_INLINE void SumInPlace(const IntegerBlock& block) {
  for (TileCursor<Step> at{block, block.groups}; !at.done(); at.Next()) {
    SumRows<Step>(block, at.tile(), at.column,
                  block.rows > SplitStep::kRows ? at.ahead() : Ahead());
  }
}

LAMPO_DOT_ATTR HWY_NOINLINE void SumByDots(const IntegerBlock& block) {
  SumInPlace<DotStep>(block);
}

HWY_NOINLINE void SumBySplitting(const IntegerBlock& block) { SumInPlace<SplitStep>(block); }

HWY_NOINLINE void SumByWords(const IntegerBlock& block) { SumInPlace<WordStep>(block); }

#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
HWY_NOINLINE void SumByWidening(const IntegerBlock& block) {
  int32_t row_excess[kMaxIntegerRows];
  for (int64_t i = 0; i < block.rows; ++i) {
    row_excess[i] = ExcessOfRow(reinterpret_cast<const int32_t*>(block.a + i * block.a_row_bytes),
                                block.groups);
  }
  HWY_ALIGN int32_t column_excess[CrossedWordStep::kVectors * kGroupLanes];
  const IntegerTile tile = {block.buffer, kBufferPanel, 0, nullptr, column_excess, row_excess};
  for (TileCursor<CrossedWordStep> at{block, block.groups / 2}; !at.done(); at.Next()) {
    Widen(at.tile(), at.b_rows, block.buffer, column_excess);
    SumRows<CrossedWordStep>(block, tile, at.column, at.ahead());
  }
}
#endif

#if LAMPO_X86_VECTORS
template <class Step>
HWY_NOINLINE void SumSafeTile(const IntegerBlock& block, const SafeTile& safe, int64_t column,
                              Ahead ahead) {
  SumRows<Step>(block, safe.tile(), column, ahead);
}

HWY_NOINLINE void SumByPairs(const IntegerBlock& block) {
  int32_t extra_groups[kMaxIntegerGroups];
  SafeTile safe(block.buffer, extra_groups);
  TileCursor<PairStep> at{block, block.groups};
  for (; !at.done() && safe.ForDoublePairs(at.tile(), block.groups); at.Next()) {
    SumSafeTile<DoublePairStep>(block, safe, at.column, at.ahead());
  }
  for (; !at.done(); at.Next()) {
    safe.ForPairs(at.tile(), block.groups);
    SumSafeTile<PairStep>(block, safe, at.column, at.ahead());
  }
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
#if LAMPO_X86_VECTORS && HWY_TARGET <= HWY_AVX3
  if (rows > DotStep::kRows && AmxIsUsable()) return IntegerMethod::kAmx;
#endif
  if (HasDot()) return IntegerMethod::kDot;
  if (rows <= SplitStep::kRows) return IntegerMethod::kSplit;
  // Beyond this, the extra rows cost more than PairStep gains.
  constexpr float kMaxLargeShare = 0.1f;
  return LAMPO_X86_VECTORS && large_share <= kMaxLargeShare ? IntegerMethod::kPairs
                                                            : IntegerMethod::kWiden;
}

void MultiplyBlock(const IntegerBlock& block) {
#if LAMPO_X86_VECTORS
  if (block.method == IntegerMethod::kPairs) return SumByPairs(block);
#endif
#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
  if (block.method == IntegerMethod::kWiden) return SumByWidening(block);
#endif
  if (block.method == IntegerMethod::kAmx) return MultiplyByAmx(block);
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
