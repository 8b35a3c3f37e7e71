#include <algorithm>
#include <bit>

#include "lampo/cpu/byte_codes.h"
#include "lampo/cpu/elementwise.h"
#include "lampo/cpu/grain.h"
#include "lampo/cpu/matrix_task.h"
#include "lampo/ops/math/broadcast/compute_type.h"
#include "lampo/ops/quantize/codes/codes.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::codes {
namespace {

bool IsByteInteger(DataType type) { return IsInteger(type) && ElementSize(type) == 1; }

void SaturateTo16Bits(const float* whole, bool is_signed, uint16_t* to, int64_t count) {
  // Adding this to a small whole number leaves it, in two's complement, in the sum's low bits.
  constexpr float kToLowBits = 0x1.8p23f;
  const float low = kToLowBits + (is_signed ? INT16_MIN : 0.0f);
  const float high = low + UINT16_MAX;
  for (int64_t i = 0; i < count; ++i) {
    float value = whole[i] + kToLowBits;
    value = value > low ? value : low;
    value = value < high ? value : high;
    to[i] = static_cast<uint16_t>(std::bit_cast<uint32_t>(value));
  }
}

cpu::ValueRange RangeOfAll(const float* values, int64_t count, ThreadPool& pool) {
  constexpr int64_t kMostParts = 64;
  const int64_t most = std::min<int64_t>(kMostParts, pool.size());
  const cpu::EvenParts parts(count, std::clamp<int64_t>(count / cpu::kGrainElements, 1, most));
  float ends[2 * kMostParts];
  pool.ParallelFor(parts.count(), [&](int64_t i, int /*worker*/) {
    const cpu::ValueRange range = cpu::RangeWithZero(values + parts[i].begin, parts[i].size);
    ends[2 * i] = range.low;
    ends[2 * i + 1] = range.high;
  });
  return cpu::RangeWithZero(ends, 2 * parts.count());
}

}  // namespace

void Load(DataType type, const std::byte* from, float* to, int64_t count) {
  broadcast::ConvertRun(type, from, kFloat32, to, count);
}

const float* WidenedInput(RuntimeContext& rt, int index) {
  if (!rt.HasInput(index)) return nullptr;
  const Tensor& input = rt.Input(index);
  if (input.dtype() == kFloat32) return input.Data<float>();
  auto* wide = rt.Scratch<float>(input.size());
  Load(input.dtype(), input.bytes(), wide, input.size());
  return wide;
}

void LoadScaled(DataType type, const std::byte* from, const float* zero_points, const float* scales,
                float* to, int64_t count) {
  if (IsByteInteger(type)) {
    return cpu::ScaleBytes(reinterpret_cast<const uint8_t*>(from), ElementBits(type),
                           IsSignedInteger(type), zero_points, scales, to, count);
  }
  Load(type, from, to, count);
  if (zero_points != nullptr) cpu::Binary(cpu::BinaryOp::kSub, to, zero_points, to, count);
  cpu::Binary(cpu::BinaryOp::kMul, to, scales, to, count);
}

void Store(float* quotients, const float* zero_points, DataType type, std::byte* to, int64_t count,
           Overflow overflow) {
  if (IsByteInteger(type)) {
    return cpu::RoundToBytes(quotients, zero_points, ElementBits(type), IsSignedInteger(type),
                             reinterpret_cast<uint8_t*>(to), count);
  }
  if (IsInteger(type)) cpu::Unary(cpu::UnaryOp::kRound, quotients, quotients, count);
  if (zero_points != nullptr) {
    cpu::Binary(cpu::BinaryOp::kAdd, quotients, zero_points, quotients, count);
  }
  if (!IsInteger(type)) return ConvertElements(kFloat32, quotients, type, to, count, overflow);
  SaturateTo16Bits(quotients, IsSignedInteger(type), reinterpret_cast<uint16_t*>(to), count);
}

void QuantizeAll(const float* values, const cpu::ByteCoding& coding, std::byte* codes,
                 int64_t count, ThreadPool& pool) {
  pool.ParallelRanges(count, cpu::kGrainElements, [&](int64_t begin, int64_t end, int /*worker*/) {
    cpu::QuantizeBytes(values + begin, coding, reinterpret_cast<uint8_t*>(codes) + begin,
                       end - begin);
  });
}

void DequantizeAll(const std::byte* codes, const cpu::ByteCoding& coding, float* values,
                   int64_t count, ThreadPool& pool) {
  pool.ParallelRanges(count, cpu::kGrainElements, [&](int64_t begin, int64_t end, int /*worker*/) {
    cpu::DequantizeBytes(reinterpret_cast<const uint8_t*>(codes) + begin, coding, values + begin,
                         end - begin);
  });
}

cpu::ByteCoding QuantizeDynamically(const float* values, std::byte* codes, int64_t count,
                                    ThreadPool& pool) {
  const auto [low, high] = RangeOfAll(values, count, pool);
  const float scale = high == low ? 1 : (high - low) / UINT8_MAX;
  const float below_zero = -low;
  uint8_t zero_point = 0;
  cpu::QuantizeBytes(&below_zero, {.scale = scale}, &zero_point, 1);
  const cpu::ByteCoding coding = {.scale = scale, .zero_point = zero_point};
  QuantizeAll(values, coding, codes, count, pool);
  return coding;
}

}  // namespace lampo::ops::codes
