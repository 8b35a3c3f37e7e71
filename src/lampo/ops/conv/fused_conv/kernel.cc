#include "lampo/op/kernel.h"

#include <optional>

#include "lampo/cpu/conv.h"
#include "lampo/cpu/scratch.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/conv/fused_conv/attrs.h"
#include "lampo/ops/conv/fused_conv/filter.h"
#include "lampo/ops/conv/window/window.h"

namespace lampo::ops::fused_conv {
namespace {

class FusedConv final : public KernelBase {
 public:
  static constexpr bool CanRunInPlace() { return true; }
  static constexpr uint32_t InPlaceInputs() { return 1 << kResidual; }
  static constexpr uint32_t MisalignedInputs() { return 1 << kFilter; }

  void Prepare(PrepareContext& ctx) override {
    const Tensor* weights = ctx.Constant(kFilter);
    const Tensor* scale = ctx.Constant(kScale);
    // Without the image's rank, the shape function has not checked the filter.
    const std::optional<SymShape>& image = ctx.Input(kImage).shape;
    if (!image || weights == nullptr || weights->size() == 0) return;
    if (scale == nullptr && ctx.op().HasInput(kScale)) return;
    const ConvAttrs& attrs = ctx.Attrs<FusedConvAttrs>().conv;
    filter_ = PackFilter(attrs, *weights, scale, HintsFor(attrs.window, *image, weights->shape()),
                         ctx.pool(), ctx.store());
    ctx.Release(kFilter);
    ctx.Release(kScale);
  }

  void Run(RuntimeContext& rt) const override {
    if (filter_) return Convolve(*filter_, rt);
    // The packed size depends on the processor, so it cannot be declared as scratch memory. The
    // optimiser only makes nodes that can be prepared.
    Convolve(
        PackFilter(rt.Attrs<FusedConvAttrs>().conv, rt.Input(kFilter), rt.OptionalInput(kScale),
                   {.allow_winograd = false}, rt.pool(), WeightStore::Plain()),
        rt);
  }

 private:
  static void Convolve(const cpu::PackedFilter& filter, RuntimeContext& rt) {
    const auto& attrs = rt.Attrs<FusedConvAttrs>();
    const Tensor& x = rt.Input(kImage);
    Tensor& y = rt.Output(0);
    const auto floats = [&](int input) {
      return rt.HasInput(input) ? rt.Input(input).Data<float>() : nullptr;
    };
    cpu::ConvArgs args{.batch = x.dim(0),
                       .input = x.Data<float>(),
                       .output = y.MutableData<float>(),
                       .stage = {.bias = floats(kBias),
                                 .residual = floats(kResidual),
                                 .residual_stride = y.dim(-1),
                                 .residual_after_activation = attrs.residual_after_activation,
                                 .activation = attrs.activation.value}};
    PlaceFilter(attrs.conv.window, x.shape(), rt.Input(kFilter).shape(), y.shape(), args);
    cpu::Convolve(filter, args, rt.pool(),
                  rt.Scratch<std::byte>(rt.pool().size() * cpu::kConvScratch));
  }

  std::optional<cpu::PackedFilter> filter_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<FusedConv>("lampo:Conv"); }

}  // namespace lampo::ops::fused_conv
