#include "lampo/op/kernel.h"

#include "lampo/op/optional_data.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/integer/byte_product/product.h"
#include "lampo/ops/integer/integer_linear/inputs.h"

namespace lampo::ops::integer_linear {
namespace {

using byte_product::FactorOf;
using byte_product::ScalesOf;
using byte_product::ZeroPointsOf;

class IntegerLinear final : public KernelBase {
 public:
  static constexpr bool CanRunInPlace() { return true; }
  static constexpr uint32_t InPlaceInputs() { return 1U << kResidual; }

  void Prepare(PrepareContext& ctx) override {
    weight_.Prepare(ctx, kWeight, ctx.Attrs<LinearAttrs>().transpose_weight);
  }

  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<LinearAttrs>();
    cpu::IntegerOutput output = byte_product::OutputInto(rt.Output(0), rt, kYScale);
    output.scale = attrs.alpha;
    output.stage = {.bias = InputOrNull<float>(rt, kBias),
                    .residual = InputOrNull<float>(rt, kResidual),
                    .residual_after_activation = attrs.residual_after_activation,
                    .activation = attrs.activation.value};
    weight_.Multiply(FactorOf(rt.Input(kX), ScalesOf(rt, kXScale), ZeroPointsOf(rt, kXZeroPoint)),
                     FactorOf(rt.Input(kWeight), ScalesOf(rt, kWeightScale),
                              ZeroPointsOf(rt, kWeightZeroPoint), attrs.transpose_weight),
                     output, rt);
  }

 private:
  byte_product::RightFactor weight_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<IntegerLinear>("lampo:IntegerLinear"); }

}  // namespace lampo::ops::integer_linear
