#include "lampo/op/kernel.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_attention/head_steps/steps.h"
#include "lampo/ops/contrib_attention/projected_attention/attend.h"
#include "lampo/ops/integer/byte_product/product.h"
#include "lampo/ops/integer/quantized_attention/inputs.h"

namespace lampo::ops::quantized_attention {
namespace {

using byte_product::FactorOf;
using byte_product::ScalesOf;
using byte_product::ZeroPointsOf;

class QuantizedAttention final : public KernelBase, public detail::GrowsCaches {
 public:
  static constexpr bool ComputesInFloat32() { return true; }
  std::span<const detail::GrowingCache> Caches() const override {
    static constexpr detail::GrowingCache kCaches[] = {{kPast, projected_attention::kPresent, 3}};
    return kCaches;
  }

  void Prepare(PrepareContext& ctx) override { weights_.Prepare(ctx, kWeights); }

  void Run(RuntimeContext& rt) const override {
    const Tensor& x = rt.Input(kX);
    const Tensor& weights = rt.Input(kWeights);
    auto* projected = rt.Scratch<float>(x.dim(0) * x.dim(1) * weights.dim(1));
    weights_.Multiply(
        FactorOf(x, ScalesOf(rt, kXScale), ZeroPointsOf(rt, kXZeroPoint)),
        FactorOf(weights, ScalesOf(rt, kWeightScale), ZeroPointsOf(rt, kWeightZeroPoint)),
        {.type = cpu::IntegerResult::kFloat32,
         .data = projected,
         .stage = {.bias = rt.Input(kBias).Data<float>()}},
        rt);
    projected_attention::AttendProjected(rt, kPlaces, projected);
  }

 private:
  byte_product::RightFactor weights_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<QuantizedAttention>(kKey); }

}  // namespace lampo::ops::quantized_attention
