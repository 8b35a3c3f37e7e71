#include "lampo/op/kernel.h"

#include "lampo/op/optional_data.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/integer/byte_product/product.h"
#include "lampo/ops/integer/integer_matmul_to_float/inputs.h"
#include "lampo/ops/quantize/codes/codes.h"

namespace lampo::ops::integer_matmul_to_float {
namespace {

using byte_product::FactorOf;
using byte_product::ScalesOf;
using byte_product::ZeroPointsOf;

cpu::IntegerOutput BiasedOutput(RuntimeContext& rt, int bias) {
  cpu::IntegerOutput output = byte_product::OutputInto(rt.Output(0), rt);
  output.stage.bias = InputOrNull<float>(rt, bias);
  return output;
}

class DynamicQuantizeMatMul final : public KernelBase {
 public:
  void Prepare(PrepareContext& ctx) override { b_.Prepare(ctx, kB); }

  void Run(RuntimeContext& rt) const override {
    const Tensor& a = rt.Input(kA);
    auto* bytes = rt.Scratch<std::byte>(a.size());
    const cpu::ByteCoding coding =
        codes::QuantizeDynamically(a.Data<float>(), bytes, a.size(), rt.pool());
    const auto zero_point = static_cast<uint8_t>(coding.zero_point);
    b_.Multiply(
        {reinterpret_cast<uint8_t*>(bytes), false, a.shape(), {&coding.scale}, {&zero_point}},
        FactorOf(rt.Input(kB), ScalesOf(rt, kDynamicScale), ZeroPointsOf(rt, kDynamicZeroPoint)),
        BiasedOutput(rt, kDynamicBias), rt);
  }

 private:
  byte_product::RightFactor b_;
};

class MatMulIntegerToFloat final : public KernelBase {
 public:
  static constexpr bool ComputesInFloat32() { return true; }

  void Prepare(PrepareContext& ctx) override { b_.Prepare(ctx, kB); }

  void Run(RuntimeContext& rt) const override {
    const bool swapped = rt.Input(kAScale).size() != 1;
    const byte_product::Parameters<float> shared = {ScalesOf(rt, swapped ? kBScale : kAScale).data};
    b_.Multiply(FactorOf(rt.Input(kA), shared, ZeroPointsOf(rt, kAZeroPoint)),
                FactorOf(rt.Input(kB), ScalesOf(rt, swapped ? kAScale : kBScale),
                         ZeroPointsOf(rt, kBZeroPoint)),
                BiasedOutput(rt, kToFloatBias), rt);
  }

 private:
  byte_product::RightFactor b_;
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<DynamicQuantizeMatMul>(kDynamic);
  registrar.Kernel<MatMulIntegerToFloat>(kToFloat);
}

}  // namespace lampo::ops::integer_matmul_to_float
