#include "lampo/cpu/byte_codes.h"

#include <bit>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/byte_codes.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/byte_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<int32_t> di;
constexpr hn::Rebind<uint8_t, hn::ScalableTag<float>> d8;

HWY_FLATTEN void RoundRun(const float* quotients, const float* zero_points, int bits,
                          bool is_signed, uint8_t* codes, int64_t count) {
  const int mask = (1 << bits) - 1;
  const float lowest = kRoundingShift - static_cast<float>(is_signed ? 1 << (bits - 1) : 0);
  const auto low = hn::Set(df, lowest);
  const auto high = hn::Set(df, lowest + static_cast<float>(mask));
  ForEachVector(df, count, [&](int64_t i, auto lanes) HWY_ATTR {
    auto shifted = hn::Add(lanes.Load(df, quotients + i), hn::Set(df, kRoundingShift));
    if (zero_points != nullptr) shifted = hn::Add(shifted, lanes.Load(df, zero_points + i));
    shifted = hn::Min(hn::IfThenElse(hn::Gt(shifted, low), shifted, low), high);
    const auto code = hn::And(hn::BitCast(di, shifted), hn::Set(di, mask));
    lanes.Store(hn::DemoteTo(d8, code), d8, codes + i);
  });
}

HWY_FLATTEN void ScaleRun(const uint8_t* codes, int bits, bool is_signed, const float* zero_points,
                          const float* scales, float* values, int64_t count) {
  const auto mask = hn::Set(di, (1 << bits) - 1);
  const auto sign = hn::Set(di, is_signed ? 1 << (bits - 1) : 0);
  ForEachVector(df, count, [&](int64_t i, auto lanes) HWY_ATTR {
    const auto code = hn::And(hn::PromoteTo(di, lanes.Load(d8, codes + i)), mask);
    auto value = hn::ConvertTo(df, hn::Sub(hn::Xor(code, sign), sign));
    if (zero_points != nullptr) value = hn::Sub(value, lanes.Load(df, zero_points + i));
    lanes.Store(hn::Mul(value, lanes.Load(df, scales + i)), df, values + i);
  });
}

HWY_FLATTEN void QuantizeRun(const float* values, const ByteCoding& coding, uint8_t* codes,
                             int64_t count) {
  const auto scale = hn::Set(df, coding.scale);
  ByteRounder(coding.is_signed, coding.zero_point)
      .Store(codes, count, [=](int64_t i, auto lanes) HWY_ATTR {
        return hn::Div(lanes.Load(df, values + i), scale);
      });
}

HWY_FLATTEN void DequantizeRun(const uint8_t* codes, const ByteCoding& coding, float* values,
                               int64_t count) {
  const auto sign = hn::Set(di, coding.is_signed ? 0x80 : 0);
  const auto zero = hn::Add(sign, hn::Set(di, coding.zero_point));
  const auto scale = hn::Set(df, coding.scale);
  ForEachVector(df, count, [&](int64_t i, auto lanes) HWY_ATTR {
    const auto code = hn::Xor(hn::PromoteTo(di, lanes.Load(d8, codes + i)), sign);
    lanes.Store(hn::Mul(hn::ConvertTo(df, hn::Sub(code, zero)), scale), df, values + i);
  });
}

// The bits of positive floats are in the order of int32, and those of negative ones in the order
// of uint32. Either way NaN comes last, so that it needs no test of its own.
HWY_FLATTEN ValueRange RangeOfRun(const float* values, int64_t count) {
  const hn::ScalableTag<uint32_t> du;
  auto high = hn::Zero(di);
  auto low = hn::Set(du, 0x80000000U);
  ForEachVector(df, count, [&](int64_t i, auto lanes) HWY_ATTR {
    const auto x = lanes.Load(df, values + i);
    high = hn::Max(high, hn::BitCast(di, x));
    low = hn::Max(low, hn::BitCast(du, x));
  });
  const ValueRange range = {std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(du, low))),
                            std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(di, high)))};
  constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
  return range.low <= range.high ? range : ValueRange{kNaN, kNaN};
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(RoundRun);
HWY_EXPORT(ScaleRun);
HWY_EXPORT(QuantizeRun);
HWY_EXPORT(DequantizeRun);
HWY_EXPORT(RangeOfRun);

void RoundToBytes(const float* quotients, const float* zero_points, int bits, bool is_signed,
                  uint8_t* codes, int64_t count) {
  HWY_DYNAMIC_DISPATCH(RoundRun)(quotients, zero_points, bits, is_signed, codes, count);
}

void ScaleBytes(const uint8_t* codes, int bits, bool is_signed, const float* zero_points,
                const float* scales, float* values, int64_t count) {
  HWY_DYNAMIC_DISPATCH(ScaleRun)(codes, bits, is_signed, zero_points, scales, values, count);
}

void QuantizeBytes(const float* values, const ByteCoding& coding, uint8_t* codes, int64_t count) {
  HWY_DYNAMIC_DISPATCH(QuantizeRun)(values, coding, codes, count);
}

void DequantizeBytes(const uint8_t* codes, const ByteCoding& coding, float* values, int64_t count) {
  HWY_DYNAMIC_DISPATCH(DequantizeRun)(codes, coding, values, count);
}

ValueRange RangeWithZero(const float* values, int64_t count) {
  return HWY_DYNAMIC_DISPATCH(RangeOfRun)(values, count);
}

}  // namespace lampo::cpu
#endif
