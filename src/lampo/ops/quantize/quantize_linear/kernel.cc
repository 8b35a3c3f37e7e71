#include "lampo/op/kernel.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "lampo/cpu/elementwise.h"
#include "lampo/cpu/grain.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/math/broadcast/compute_type.h"
#include "lampo/ops/quantize/codes/codes.h"
#include "lampo/ops/quantize/quantize_linear/scale_layout.h"
#include "lampo/ops/quantize/quantize_linear/twins.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::quantize_linear {
namespace {

using codes::WidenedInput;
using cpu::BinaryOp;

// Values, scales and zero points of this many elements stay in the first-level cache.
constexpr int64_t kChunkLength = 1024;

// Consecutive elements, and the parameters of each.
struct Chunk {
  const std::byte* In(const Tensor& x) const { return x.bytes() + first * ElementSize(x.dtype()); }
  std::byte* In(Tensor& y) const { return y.mutable_bytes() + first * ElementSize(y.dtype()); }

  int64_t first = 0;
  int64_t count = 0;
  const float* scales = nullptr;
  const float* zero_points = nullptr;  // null if there are none
};

void ForEachChunk(RuntimeContext& rt, const ScaleLayout& layout, const float* all_scales,
                  const float* all_zero_points, FunctionRef<void(const Chunk&)> body) {
  const auto chunks = [&](int64_t begin, int64_t end, int /*worker*/) {
    float scales[kChunkLength];
    float zero_points[kChunkLength];
    for (int64_t first = begin; first < end; first += kChunkLength) {
      const int64_t count = std::min(kChunkLength, end - first);
      if (first == begin || !layout.is_uniform()) {
        layout.Gather(all_scales, first, count, scales);
        if (all_zero_points != nullptr) layout.Gather(all_zero_points, first, count, zero_points);
      }
      body({first, count, scales, all_zero_points != nullptr ? zero_points : nullptr});
    }
  };
  rt.pool().ParallelRanges(rt.Input(0).size(), cpu::kGrainElements, chunks);
}

DataType DivisionType(const QuantizeAttrs& attrs, DataType scale) {
  if (attrs.precision != kUndefined) return attrs.precision;
  if (scale == kInt32) return kFloat64;
  return scale == kFloat8E8M0 ? kFloat32 : scale;
}

void RoundToHalf(DataType half, const float* values, float* rounded, int64_t count) {
  uint16_t narrow[kChunkLength];
  broadcast::ConvertRun(kFloat32, values, half, narrow, count);
  broadcast::ConvertRun(half, narrow, kFloat32, rounded, count);
}

// Float32 has more than twice the digits of the 16-bit types, so rounding its quotient is exact.
void DivideFloats(const Tensor& x, const Chunk& chunk, DataType precision, float* quotients) {
  const int64_t count = chunk.count;
  if (x.dtype() != kFloat32) codes::Load(x.dtype(), chunk.In(x), quotients, count);
  const float* values = x.dtype() == kFloat32 ? x.Data<float>() + chunk.first : quotients;
  if (precision == kFloat32) {
    return cpu::Binary(BinaryOp::kDiv, values, chunk.scales, quotients, count);
  }
  float scales[kChunkLength];
  RoundToHalf(precision, values, quotients, count);
  RoundToHalf(precision, chunk.scales, scales, count);
  cpu::Binary(BinaryOp::kDiv, quotients, scales, quotients, count);
  RoundToHalf(precision, quotients, quotients, count);
}

void DivideDoubles(RuntimeContext& rt, const ScaleLayout& layout, const Chunk& chunk,
                   float* quotients) {
  double values[kChunkLength];
  double scales[kChunkLength];
  ConvertElements(rt.Input(0).dtype(), chunk.In(rt.Input(0)), kFloat64, values, chunk.count);
  if (rt.Input(1).dtype() == kInt32) {
    layout.Gather(rt.Input(1).Data<int32_t>(), chunk.first, chunk.count, scales);
  } else {
    std::copy_n(chunk.scales, chunk.count, scales);
  }
  // Rounding to float32 first could make a tie.
  const bool whole = IsInteger(rt.Output(0).dtype());
  for (int64_t i = 0; i < chunk.count; ++i) {
    const double quotient = values[i] / scales[i];
    quotients[i] = static_cast<float>(whole ? std::nearbyint(quotient) : quotient);
  }
}

// The usual case: float32 values, and bytes with one scale and zero point.
std::optional<cpu::ByteCoding> SharedCoding(RuntimeContext& rt, DataType values, DataType codes) {
  if (values != kFloat32 || (codes != kUint8 && codes != kInt8) || rt.Input(1).size() != 1) {
    return std::nullopt;
  }
  return cpu::ByteCoding{codes == kInt8, ElementAs<float>(rt.Input(1), 0),
                         rt.HasInput(2) ? ElementAs<int32_t>(rt.Input(2), 0) : 0};
}

class Quantize final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<QuantizeAttrs>();
    const Tensor& x = rt.Input(0);
    Tensor& y = rt.Output(0);
    const ScaleLayout layout(x, rt.Input(1), attrs);
    const DataType precision = DivisionType(attrs, rt.Input(1).dtype());
    if (const auto coding = SharedCoding(rt, x.dtype(), y.dtype());
        coding && precision == kFloat32) {
      return codes::QuantizeAll(x.Data<float>(), *coding, y.mutable_bytes(), x.size(), rt.pool());
    }
    const Overflow overflow = attrs.saturate ? Overflow::kSaturate : Overflow::kInfinityOrNan;
    ForEachChunk(rt, layout, WidenedInput(rt, 1), WidenedInput(rt, 2), [&](const Chunk& chunk) {
      float quotients[kChunkLength];
      if (precision == kFloat64) {
        DivideDoubles(rt, layout, chunk, quotients);
      } else {
        DivideFloats(x, chunk, precision, quotients);
      }
      codes::Store(quotients, chunk.zero_points, y.dtype(), chunk.In(y), chunk.count, overflow);
    });
  }
};

class Dequantize final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const Tensor& x = rt.Input(0);
    Tensor& y = rt.Output(0);
    if (const auto coding = SharedCoding(rt, y.dtype(), x.dtype())) {
      return codes::DequantizeAll(x.bytes(), *coding, y.MutableData<float>(), x.size(), rt.pool());
    }
    const ScaleLayout layout(x, rt.Input(1), rt.Attrs<QuantizeAttrs>());
    ForEachChunk(rt, layout, WidenedInput(rt, 1), WidenedInput(rt, 2), [&](const Chunk& chunk) {
      float values[kChunkLength];
      const bool narrow = y.dtype() != kFloat32;
      float* products = narrow ? values : y.MutableData<float>() + chunk.first;
      codes::LoadScaled(x.dtype(), chunk.In(x), chunk.zero_points, chunk.scales, products,
                        chunk.count);
      if (narrow) broadcast::ConvertRun(kFloat32, values, y.dtype(), chunk.In(y), chunk.count);
    });
  }
};

class DynamicQuantize final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const Tensor& x = rt.Input(0);
    const cpu::ByteCoding coding = codes::QuantizeDynamically(
        x.Data<float>(), rt.Output(0).mutable_bytes(), x.size(), rt.pool());
    *rt.Output(1).MutableData<float>() = coding.scale;
    *rt.Output(2).MutableData<uint8_t>() = static_cast<uint8_t>(coding.zero_point);
  }
};

}  // namespace

void AddKernelsAs(Registrar& registrar, std::string_view quantize, std::string_view dequantize) {
  registrar.Kernel<Quantize>(quantize);
  registrar.Kernel<Dequantize>(dequantize);
}

void AddKernels(Registrar& registrar) {
  AddKernelsAs(registrar, "QuantizeLinear", "DequantizeLinear");
  registrar.Kernel<DynamicQuantize>("DynamicQuantizeLinear");
}

}  // namespace lampo::ops::quantize_linear
