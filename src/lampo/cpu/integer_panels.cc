#include "lampo/cpu/integer_panels.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "lampo/cpu/matrix_task.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_panels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

// Each lane holds the four neighbours of one column.
constexpr hn::ScalableTag<int32_t> d;
using Quads = hn::Vec<decltype(d)>;
constexpr int64_t kLanes = kLanesOf<decltype(d)>;

template <int kIndex>
HWY_INLINE Quads ByteOf(Quads quads) {
  return hn::ShiftRight<24>(hn::ShiftLeft<24 - 8 * kIndex>(quads));
}

// The quads that start at `source`, of which `rows` by `columns` elements exist.
HWY_INLINE Quads LoadQuads(const ByteView& source, int64_t rows, int64_t columns) {
  const uint8_t flip = source.is_signed ? 0 : 0x80;
  const Quads flips = hn::Set(d, static_cast<int32_t>(flip * 0x01010101U));
  const bool whole = rows >= 4 && columns >= kLanes;
  if (whole && source.column_stride == 1) {
    const auto row = [&](int64_t i) HWY_ATTR {
      const hn::Rebind<uint8_t, decltype(d)> d8;
      return hn::PromoteTo(d, hn::LoadU(d8, source.data + i * source.row_stride));
    };
    const Quads low = hn::Or(row(0), hn::ShiftLeft<8>(row(1)));
    const Quads high = hn::Or(hn::ShiftLeft<16>(row(2)), hn::ShiftLeft<24>(row(3)));
    return hn::Xor(hn::Or(low, high), flips);
  }
  HWY_ALIGN int32_t quads[kLanes] = {};
  if (whole && source.row_stride == 1) {
    for (int64_t j = 0; j < kLanes; ++j) std::memcpy(quads + j, source.At(0, j).data, 4);
    return hn::Xor(hn::Load(d, quads), flips);
  }
  for (int64_t j = 0; j < std::min(columns, kLanes); ++j) {
    auto* bytes = reinterpret_cast<uint8_t*>(quads + j);
    for (int64_t i = 0; i < std::min<int64_t>(rows, 4); ++i) {
      bytes[i] = *source.At(i, j).data ^ flip;
    }
  }
  return hn::Load(d, quads);
}

// Returns how many rows of the panels hold a large pair.
HWY_FLATTEN int64_t PackQuads(const ByteView& source, int64_t k, int64_t n, int32_t* panels,
                              int32_t* sums) {
  const int64_t groups = DivideRoundUp(k, 4);
  const int64_t padded = PaddedIntegerColumns(n);
  std::fill_n(sums, padded, 0);
  int64_t large_rows = 0;
  // A square of the source this deep stays in the cache, whichever way it lies.
  constexpr int64_t kGroupsAtOnce = 16;
  for (int64_t first = 0; first < groups; first += kGroupsAtOnce) {
    for (int64_t panel = 0; panel < padded; panel += kIntegerPanel) {
      for (int64_t g = first; g < std::min(groups, first + kGroupsAtOnce); ++g) {
        Quads largest = hn::Zero(d);
        for (int64_t j = panel; j < panel + kIntegerPanel; j += kLanes) {
          const Quads quads =
              j < n ? LoadQuads(source.At(4 * g, j), k - 4 * g, n - j) : hn::Zero(d);
          hn::StoreU(quads, d, panels + panel * groups + g * kIntegerPanel + (j - panel));
          const Quads low = hn::Add(ByteOf<0>(quads), ByteOf<1>(quads));
          const Quads high = hn::Add(ByteOf<2>(quads), ByteOf<3>(quads));
          hn::StoreU(hn::Add(hn::LoadU(d, sums + j), hn::Add(low, high)), d, sums + j);
          largest = hn::Max(largest, hn::Max(hn::Abs(low), hn::Abs(high)));
        }
        large_rows += hn::AllFalse(d, hn::Gt(largest, hn::Set(d, kMaxPairSum))) ? 0 : 1;
      }
    }
  }
  return large_rows;
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(PackQuads);

void PackBytePanels(const ByteView& source, int64_t k, int64_t n, int8_t* panels, int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(PackQuads)(source, k, n, reinterpret_cast<int32_t*>(panels), sums);
}

PackedIntegers::PackedIntegers(int64_t k, int64_t n, const ByteView& source, ThreadPool& pool,
                               WeightStore& store)
    : k_(k), n_(n), is_signed_(source.is_signed) {
  const int64_t groups = DivideRoundUp(k, 4);
  const int64_t padded = PaddedIntegerColumns(n);
  const int64_t slack = (RoundUp(k, kAmxDepth) - 4 * groups) * kIntegerPanel;
  const int64_t bytes = CheckedAdd(kHeader + slack, CheckedMul(groups + 1, CheckedMul(padded, 4)));
  memory_ = store.Keep(bytes, [&](std::byte* block) {
    auto* sums = reinterpret_cast<int32_t*>(block + kHeader);
    constexpr int64_t kTaskColumns = 256;
    std::atomic<int64_t> large_rows = 0;
    const double elements = static_cast<double>(k) * static_cast<double>(n);
    PoolFor(elements, pool).ParallelFor(DivideRoundUp(n, kTaskColumns), [&](int64_t task, int) {
      const Extent columns = FixedPart(n, kTaskColumns, task);
      large_rows += HWY_DYNAMIC_DISPATCH(PackQuads)(
          k == 0 ? source : source.At(0, columns.begin), k, columns.size,
          sums + padded + columns.begin * groups, sums + columns.begin);
    });
    const int64_t rows = std::max<int64_t>(groups * DivideRoundUp(n, kIntegerPanel), 1);
    const float share = static_cast<float>(large_rows) / static_cast<float>(rows);
    std::memset(block, 0, kHeader);
    std::memset(block + bytes - slack, 0, slack);
    std::memcpy(block, &share, sizeof share);
  });
}

}  // namespace lampo::cpu
#endif
