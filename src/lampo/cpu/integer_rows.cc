#include "lampo/cpu/integer_rows.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> d;
constexpr hn::ScalableTag<int32_t> di;
constexpr int64_t kLanes = kLanesOf<decltype(d)>;
using Ints = hn::Vec<decltype(di)>;

HWY_INLINE int32_t Total(Ints v) { return hn::GetLane(hn::SumOfLanes(di, v)); }

HWY_INLINE void StoreLowBytes(Ints v, uint8_t* to) {
  const hn::Rebind<uint8_t, decltype(di)> d8;
  hn::StoreU(hn::TruncateTo(d8, hn::BitCast(hn::ScalableTag<uint32_t>(), v)), d8, to);
}

// Compared as integers, a NaN is the largest.
HWY_INLINE float LargestMagnitude(const float* a, int64_t count) {
  Ints largest = hn::Zero(di);
  for (int64_t p = 0; p < count; p += kLanes) {
    largest = hn::Max(largest, hn::BitCast(di, hn::Abs(hn::LoadU(d, a + p))));
  }
  return std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(di, largest)));
}

HWY_INLINE RowBlock RoundBlock(const float* a, int64_t count, float largest, uint8_t* to) {
  const auto factor = hn::Set(d, 127 / largest);
  Ints sum = hn::Zero(di);
  for (int64_t p = 0; p < count; p += kLanes) {
    const Ints code = hn::NearestInt(hn::Mul(hn::LoadU(d, a + p), factor));
    sum = hn::Add(sum, code);
    StoreLowBytes(code, to + p);
  }
  return {largest / 127, Total(sum), 0};
}

// Returns false if one element dwarfs the others.
HWY_INLINE bool SplitBlock(const float* a, int64_t count, float largest, uint8_t* to,
                           int64_t piece_stride, RowBlock& block) {
  // A power of two scales exactly. It brings the largest just below 127.5 * 2^16 at most, which is
  // as far as three signed bytes reach.
  const int32_t exponent = std::bit_cast<int32_t>(largest * (129.0f / 128)) >> 23;
  const auto factor = hn::Set(d, std::bit_cast<float>((2 * 127 + 22 - exponent) << 23));
  const Ints half = hn::Set(di, 128);
  const Ints ten_bits = hn::Set(di, 511);
  Ints sum = hn::Zero(di);
  Ints last_sum = hn::Zero(di);
  Ints balance = hn::Zero(di);  // how many more elements have ten bits than not, zeros aside
  for (int64_t p = 0; p < count; p += kLanes) {
    const auto x = hn::LoadU(d, a + p);
    const Ints whole = hn::NearestInt(hn::Mul(x, factor));
    const Ints upper = hn::ShiftRight<8>(hn::Add(whole, half));
    sum = hn::Add(sum, upper);
    last_sum = hn::Add(last_sum, hn::Sub(whole, hn::ShiftLeft<8>(upper)));
    StoreLowBytes(hn::ShiftRight<8>(hn::Add(upper, half)), to + p);
    StoreLowBytes(upper, to + piece_stride + p);
    StoreLowBytes(whole, to + 2 * piece_stride + p);
    const Ints vote = hn::Or(hn::VecFromMask(di, hn::Lt(hn::Abs(whole), ten_bits)), hn::Set(di, 1));
    balance =
        hn::Add(balance, hn::IfThenZeroElse(hn::RebindMask(di, hn::Eq(x, hn::Zero(d))), vote));
  }
  block = {std::bit_cast<float>((exponent - 22) << 23), Total(sum), Total(last_sum)};
  return Total(balance) > 0;
}

// `count` is a multiple of 16.
HWY_INLINE void PutEvenDepthsFirst(uint8_t* bytes, int64_t count) {
  alignas(16) static constexpr uint8_t kOrder[] = {0, 2,  4,  6,  1, 3,  5,  7,
                                                   8, 10, 12, 14, 9, 11, 13, 15};
  for (uint8_t* at = bytes; at < bytes + count; at += 16) {
#if HWY_TARGET == HWY_SCALAR
    uint8_t copy[16];
    std::copy_n(at, 16, copy);
    for (int i = 0; i < 16; ++i) at[i] = copy[kOrder[i]];
#else
    const hn::Full128<uint8_t> d8;
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(d8, at), hn::Load(d8, kOrder)), d8, at);
#endif
  }
}

bool WriteIntegerRowImpl(const float* a, const NibbleLayout& layout, const IntegerRows& rows,
                         int64_t row) {
  uint8_t* const bytes = rows.BytesOf(row);
  RowBlock* block = rows.BlocksOf(row);
  float padded[kMaxNibbleBlock];
  for (int64_t first = 0; first < layout.k; first += layout.block, ++block) {
    const int64_t count = std::min(layout.block, rows.depth - first);
    const float* from = a + first;
    if (first + count > layout.k) {
      std::fill(std::copy(from, a + layout.k, padded), padded + count, 0.0f);
      from = padded;
    }
    const float largest = LargestMagnitude(from, count);
    if (largest == 0) {
      *block = {};
      for (int64_t i = 0; i < rows.pieces; ++i)
        std::fill_n(bytes + i * rows.depth + first, count, 0);
      continue;
    }
    const bool ordinary = largest > 0x1p-100f && largest < 0x1p100f;
    if (!ordinary) return false;
    if (rows.pieces == 1) {
      *block = RoundBlock(from, count, largest, bytes + first);
    } else if (!SplitBlock(from, count, largest, bytes + first, rows.depth, *block)) {
      return false;
    }
  }
  PutEvenDepthsFirst(bytes, rows.pieces * rows.depth);
  return true;
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(WriteIntegerRowImpl);

bool WriteIntegerRow(const float* a, const NibbleLayout& layout, const IntegerRows& rows,
                     int64_t row) {
  return HWY_DYNAMIC_DISPATCH(WriteIntegerRowImpl)(a, layout, rows, row);
}

}  // namespace lampo::cpu
#endif
