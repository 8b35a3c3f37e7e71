#include "lampo/cpu/integer_winograd.h"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_winograd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

using hn::Add;
using hn::ShiftLeft;
using hn::Sub;

constexpr hn::ScalableTag<int16_t> d16;
constexpr hn::ScalableTag<int32_t> d32;

// Each of these is the transform along one axis.

/// For the larger tile the last row is 12 and not 24, so that the weights fit in 16 bits.
template <int kTile>
struct FilterAxis {
  static constexpr int kFrom = 3;
  static constexpr int kTo = kTile + 2;

  template <class V>
  static HWY_INLINE void Apply(const V* g, V* u) {
    const V ends = Add(g[0], g[2]);
    if constexpr (kTile == 2) {
      u[0] = Add(g[0], g[0]);
      u[1] = Add(ends, g[1]);
      u[2] = Sub(ends, g[1]);
      u[3] = Add(g[2], g[2]);
    } else {
      const V even = Add(g[0], ShiftLeft<2>(g[2]));
      u[0] = hn::Mul(g[0], hn::Set(d16, 6));
      u[1] = hn::Mul(Add(ends, g[1]), hn::Set(d16, -4));
      u[2] = hn::Mul(Sub(ends, g[1]), hn::Set(d16, -4));
      u[3] = Add(even, ShiftLeft<1>(g[1]));
      u[4] = Sub(even, ShiftLeft<1>(g[1]));
      u[5] = hn::Mul(g[2], hn::Set(d16, 12));
    }
  }
};

/// It enlarges a number at most 10 times, so both axes leave an int8 within 16 bits.
template <int kTile>
struct InputAxis {
  static constexpr int kFrom = kTile + 2;
  static constexpr int kTo = kTile + 2;

  template <class V>
  static HWY_INLINE void Apply(const V* x, V* v) {
    if constexpr (kTile == 2) {
      v[0] = Sub(x[0], x[2]);
      v[1] = Add(x[1], x[2]);
      v[2] = Sub(x[2], x[1]);
      v[3] = Sub(x[3], x[1]);
    } else {
      const V even = Sub(x[4], x[2]);
      const V odd = Sub(x[3], x[1]);
      const V far_even = Sub(x[4], ShiftLeft<2>(x[2]));
      const V far_odd = Sub(x[3], ShiftLeft<2>(x[1]));
      v[0] = Add(ShiftLeft<2>(Sub(x[0], x[2])), even);
      v[1] = Add(far_even, far_odd);
      v[2] = Sub(far_even, far_odd);
      v[3] = Add(even, Add(odd, odd));
      v[4] = Sub(even, Add(odd, odd));
      v[5] = Sub(Sub(x[5], x[3]), ShiftLeft<2>(odd));
    }
  }
};

template <int kTile>
struct OutputAxis {
  static constexpr int kFrom = kTile + 2;
  static constexpr int kTo = kTile;

  template <class V>
  static HWY_INLINE void Apply(const V* m, V* y) {
    const V sum = Add(m[1], m[2]);
    const V difference = Sub(m[1], m[2]);
    if constexpr (kTile == 2) {
      y[0] = Add(m[0], sum);
      y[1] = Add(difference, m[3]);
    } else {
      const V far_sum = Add(m[3], m[4]);
      const V far_difference = Sub(m[3], m[4]);
      y[0] = Add(Add(m[0], sum), far_sum);
      y[1] = Add(difference, Add(far_difference, far_difference));
      y[2] = Add(sum, ShiftLeft<2>(far_sum));
      y[3] = Add(Add(difference, ShiftLeft<3>(far_difference)), Add(m[5], m[5]));
    }
  }
};

/// Applies `Axis` to the columns and then to the rows of a square of vectors.
template <class Axis, class Load, class Store>
HWY_INLINE void TransformSquare(const Load& load, const Store& store) {
  using V = decltype(load(0, 0));
  V half[Axis::kTo][Axis::kFrom];
  V from[Axis::kFrom];
  V to[Axis::kTo];
  LAMPO_UNROLLED
  for (int x = 0; x < Axis::kFrom; ++x) {
    LAMPO_UNROLLED
    for (int y = 0; y < Axis::kFrom; ++y) from[y] = load(y, x);
    Axis::Apply(from, to);
    LAMPO_UNROLLED
    for (int y = 0; y < Axis::kTo; ++y) half[y][x] = to[y];
  }
  LAMPO_UNROLLED
  for (int y = 0; y < Axis::kTo; ++y) {
    Axis::Apply(half[y], to);
    LAMPO_UNROLLED
    for (int x = 0; x < Axis::kTo; ++x) store(y, x, to[x]);
  }
}

template <int kTile>
HWY_FLATTEN void FilterOfTile(const int16_t* taps, int64_t count, int16_t* transformed,
                              int64_t stride) {
  for (int64_t i = 0; i < count; i += kLanesOf<decltype(d16)>) {
    TransformSquare<FilterAxis<kTile>>(
        [&](int y, int x) HWY_ATTR { return hn::LoadU(d16, taps + (y * 3 + x) * count + i); },
        [&](int y, int x, auto v)
            HWY_ATTR { hn::StoreU(v, d16, transformed + (y * (kTile + 2) + x) * stride + i); });
  }
}

/// `channels` is at least one vector, and the last vector overlaps the one before.
template <int kTile, class D>
HWY_FLATTEN void InputOfTile(D d, const uint8_t* const* pixels, int64_t channels, uint8_t flip,
                             int16_t* transformed, int64_t stride) {
  const hn::Rebind<uint8_t, D> bytes;
  const hn::Rebind<int8_t, D> signed_bytes;
  const auto flips = hn::Set(bytes, flip);
  for (int64_t next = 0; next < channels; next += kLanesOf<D>) {
    const int64_t c = HWY_MIN(next, channels - kLanesOf<D>);
    int16_t* to = transformed + c;
    TransformSquare<InputAxis<kTile>>(
        [&](int y, int x) HWY_ATTR {
          const auto codes = hn::Xor(hn::LoadU(bytes, pixels[y * (kTile + 2) + x] + c), flips);
          return hn::PromoteTo(d, hn::BitCast(signed_bytes, codes));
        },
        [&](int, int, auto v) HWY_ATTR {
          hn::StoreU(v, d, to);
          to += stride;
        });
  }
}

template <int kTile>
HWY_FLATTEN void OutputOfTiles(const WinogradProducts products, int64_t count,
                               const int32_t* offsets, int32_t* sums) {
  constexpr int32_t kInverseOf9 = 954437177;  // modulo 2^32
  const int64_t line = count * kTile * kWinogradChannels;
  for (int64_t i = 0; i < count * kWinogradChannels; i += kLanesOf<decltype(d32)>) {
    const int64_t c = i & (kWinogradChannels - 1);
    const auto offset = hn::LoadU(d32, offsets + c);
    const int32_t* first = products.data + i / kWinogradChannels * products.tile_stride + c;
    int32_t* corner = sums + (i - c) * kTile + c;
    TransformSquare<OutputAxis<kTile>>(
        [&](int y, int x) HWY_ATTR {
          return hn::Load(d32, first + (y * (kTile + 2) + x) * products.position_stride);
        },
        [&](int y, int x, auto v) HWY_ATTR {
          v = kTile == 2 ? hn::ShiftRight<2>(v)
                         : hn::ShiftRight<6>(hn::Mul(v, hn::Set(d32, kInverseOf9)));
          hn::Store(Add(v, offset), d32, corner + y * line + x * kWinogradChannels);
        });
  }
}

void IntegerFilter(int tile, const int16_t* taps, int64_t count, int16_t* transformed,
                   int64_t stride) {
  (tile == 2 ? FilterOfTile<2> : FilterOfTile<4>)(taps, count, transformed, stride);
}

void IntegerInput(int tile, const uint8_t* const* pixels, int64_t channels, uint8_t flip,
                  int16_t* transformed, int64_t stride) {
  const hn::CappedTag<int16_t, kFewestWinogradInputs> d;
  if (tile == 2) return InputOfTile<2>(d, pixels, channels, flip, transformed, stride);
  InputOfTile<4>(d, pixels, channels, flip, transformed, stride);
}

void IntegerOutputs(int tile, const WinogradProducts& products, int64_t count,
                    const int32_t* offsets, int32_t* sums) {
  (tile == 2 ? OutputOfTiles<2> : OutputOfTiles<4>)(products, count, offsets, sums);
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(IntegerFilter);
HWY_EXPORT(IntegerInput);
HWY_EXPORT(IntegerOutputs);

void TransformIntegerFilter(int tile, const int16_t* taps, int64_t count, int16_t* transformed,
                            int64_t stride) {
  HWY_DYNAMIC_DISPATCH(IntegerFilter)(tile, taps, count, transformed, stride);
}

void TransformIntegerInput(int tile, const uint8_t* const* pixels, int64_t channels, uint8_t flip,
                           int16_t* transformed, int64_t stride) {
  HWY_DYNAMIC_DISPATCH(IntegerInput)(tile, pixels, channels, flip, transformed, stride);
}

void TransformIntegerOutput(int tile, const WinogradProducts& products, int64_t count,
                            const int32_t* offsets, int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(IntegerOutputs)(tile, products, count, offsets, sums);
}

}  // namespace lampo::cpu
#endif
