#include "lampo/op/kernel.h"

#include <array>
#include <optional>

#include "lampo/cpu/integer_gemm.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/quantize/codes/codes.h"
#include "lampo/ops/recurrent/quantized_lstm/inputs.h"
#include "lampo/ops/recurrent/recurrence/sweep.h"

namespace lampo::ops::quantized_lstm {
namespace {

// For W and R, and then for each direction. A weight that is not constant has no value.
using PackedWeights = std::array<std::array<std::optional<cpu::PackedIntegers>, 2>, 2>;

cpu::ByteView MatrixOf(const Tensor& weights, int direction) {
  const cpu::ByteView all = {reinterpret_cast<const uint8_t*>(weights.bytes()), weights.dim(2), 1,
                             weights.dtype() == kInt8};
  return all.At(direction * weights.dim(1), 0);
}

class CodedProducts final : public recurrence::GateProducts {
 public:
  CodedProducts(RuntimeContext& rt, const PackedWeights& packed)
      : rt_(rt),
        packed_(packed),
        x_(rt.Input(kX)),
        state_size_(x_.dim(1) * rt.Input(kR).dim(1)),
        x_codes_(rt.Scratch<std::byte>(x_.size())),
        state_codes_(rt.Scratch<std::byte>(state_size_)),
        scratch_(rt.Scratch<std::byte>(rt.pool().size() * cpu::kIntegerGemmScratch)),
        x_coding_(codes::QuantizeDynamically(x_.Data<float>(), x_codes_, x_.size(), rt.pool())) {}

  void WeighInputs(int direction, const float* bias, float* sums) const override {
    Multiply(x_codes_, x_coding_, x_.dim(0) * x_.dim(1), kW, direction, bias, sums);
  }

  void WeighStates(int direction, const float* states, float* sums) const override {
    const cpu::ByteCoding coding =
        codes::QuantizeDynamically(states, state_codes_, state_size_, rt_.pool());
    Multiply(state_codes_, coding, x_.dim(1), kR, direction, nullptr, sums);
  }

 private:
  void Multiply(const std::byte* vectors, const cpu::ByteCoding& coding, int64_t rows, int input,
                int direction, const float* bias, float* sums) const {
    const Tensor& weights = rt_.Input(input);
    const Tensor& scales = rt_.Input(ScaleOf(input));
    const Tensor& zeros = rt_.Input(ZeroPointOf(input));
    const int64_t depth = weights.dim(1);
    const int64_t width = weights.dim(2);
    const auto first = [&](const Tensor& each) { return direction * (each.size() / each.dim(0)); };
    const float* scale = scales.Data<float>() + first(scales);
    const bool by_column = scales.rank() == 2;
    const auto zero_point = static_cast<uint8_t>(coding.zero_point);
    const std::optional<cpu::PackedIntegers>& packed = packed_[input - kW][direction];
    cpu::IntegerGemm({.m = rows,
                      .n = width,
                      .k = depth,
                      .a = {reinterpret_cast<const uint8_t*>(vectors), depth},
                      .a_zero = {&zero_point},
                      .b = packed ? cpu::ByteView() : MatrixOf(weights, direction),
                      .packed_b = packed ? &*packed : nullptr,
                      .b_zero = {reinterpret_cast<const uint8_t*>(zeros.bytes()) + first(zeros),
                                 zeros.rank() == 2},
                      .output = {.type = cpu::IntegerResult::kFloat32,
                                 .data = sums,
                                 .stride = width,
                                 .scale = coding.scale * (by_column ? 1 : *scale),
                                 .column_scales = by_column ? scale : nullptr,
                                 .stage = {.bias = bias}}},
                     rt_.pool(), scratch_);
  }

  RuntimeContext& rt_;
  const PackedWeights& packed_;
  const Tensor& x_;
  int64_t state_size_;  // of the whole batch
  std::byte* x_codes_;
  std::byte* state_codes_;
  std::byte* scratch_;
  cpu::ByteCoding x_coding_;
};

class QuantizedLstm final : public KernelBase {
 public:
  explicit QuantizedLstm(const Operation& op)
      : functions_(recurrence::ParseGateFunctions(op.Attrs<RecurrenceAttrs>())) {}

  void Prepare(PrepareContext& ctx) override {
    const int directions = ctx.Attrs<RecurrenceAttrs>().directions();
    for (const int input : {kW, kR}) {
      const Tensor* weights = ctx.Constant(input);
      if (weights == nullptr || (weights->dtype() != kInt8 && weights->dtype() != kUint8) ||
          weights->rank() != 3 || weights->dim(0) != directions || weights->size() == 0) {
        continue;
      }
      for (int d = 0; d < directions; ++d) {
        packed_[input - kW][d].emplace(weights->dim(1), weights->dim(2), MatrixOf(*weights, d),
                                       ctx.pool(), ctx.store());
      }
      ctx.Release(input);
    }
  }

  void Run(RuntimeContext& rt) const override {
    recurrence::SweepWith(CodedProducts(rt, packed_), functions_, rt);
  }

 private:
  std::array<recurrence::GateFunctions, 2> functions_;
  PackedWeights packed_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<QuantizedLstm>(kKey); }

}  // namespace lampo::ops::quantized_lstm
