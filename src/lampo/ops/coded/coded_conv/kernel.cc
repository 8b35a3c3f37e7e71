#include "lampo/op/kernel.h"

#include <optional>

#include "lampo/cpu/integer_conv.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_conv/attrs.h"
#include "lampo/ops/conv/fused_conv/geometry.h"

namespace lampo::ops::coded_conv {
namespace {

cpu::ZeroPoints ZeroPointsOf(const Tensor* tensor) {
  return tensor == nullptr ? cpu::ZeroPoints()
                           : cpu::ZeroPoints{CodesOf(*tensor), tensor->size() != 1};
}

cpu::PackedIntegerFilter Pack(const ConvAttrs& attrs, const Tensor& filter, const Tensor* zero,
                              const cpu::FilterHints& hints, ThreadPool& pool, WeightStore& store) {
  const cpu::FilterShape shape = fused_conv::FilterShapeOf(attrs, filter.shape());
  const cpu::IntegerWeights weights{CodesOf(filter), filter.dtype() == kInt8, ZeroPointsOf(zero)};
  return {shape, weights, cpu::ChooseAlgorithm(shape, weights, hints), pool, store};
}

template <typename T>
const T* ElementsOf(RuntimeContext& rt, int input) {
  return rt.HasInput(input) ? rt.Input(input).Data<T>() : nullptr;
}

cpu::IntegerResult ResultOf(DataType type) {
  using enum cpu::IntegerResult;
  if (type == lampo::kInt32) return kInt32;
  if (type == lampo::kFloat32) return kFloat32;
  return type == lampo::kInt8 ? kInt8 : kUint8;
}

cpu::IntegerOutput OutputOf(RuntimeContext& rt) {
  const auto& attrs = rt.Attrs<CodedConvAttrs>();
  Tensor& y = rt.Output(0);
  cpu::IntegerOutput output{
      .type = ResultOf(y.dtype()),
      .data = y.mutable_bytes(),
      .stride = y.dim(-1),
      .bias = ElementsOf<int32_t>(rt, kBias),
      .stage = {.bias = ElementsOf<float>(rt, kShift),
                .residual = ElementsOf<float>(rt, kResidual),
                .residual_stride = y.dim(-1),
                .residual_after_activation = attrs.fused.residual_after_activation,
                .activation = attrs.fused.activation.value},
      .code_scale = attrs.y.scale,
      .code_zero_point = static_cast<int32_t>(attrs.y.zero_point)};
  if (rt.HasInput(kImageScale)) output.scale = *ElementsOf<float>(rt, kImageScale);
  if (rt.HasInput(kFilterScale) && rt.Input(kFilterScale).size() == 1) {
    output.scale *= *ElementsOf<float>(rt, kFilterScale);
  } else {
    output.column_scales = ElementsOf<float>(rt, kFilterScale);
  }
  return output;
}

cpu::CodeStage CodeStageOf(RuntimeContext& rt) {
  const auto& attrs = rt.Attrs<CodedConvAttrs>();
  cpu::CodeStage stage{.table = attrs.has_table() ? CodesOf(attrs.table) : nullptr};
  if (const Tensor* addend = rt.OptionalInput(kAddend)) {
    stage.residual = CodesOf(*addend);
    stage.own_coding = attrs.augend.For(attrs.output_dtype);
    stage.residual_coding = attrs.addend.For(addend->dtype());
    stage.sum = attrs.sum.For(attrs.output_dtype);
  }
  return stage;
}

class CodedConv final : public KernelBase {
 public:
  static constexpr bool CanRunInPlace() { return true; }
  static constexpr uint32_t InPlaceInputs() { return 1 << kResidual; }

  void Prepare(PrepareContext& ctx) override {
    const Tensor* filter = ctx.Constant(kFilter);
    const Tensor* zero = ctx.Constant(kFilterZero);
    // Without the image's rank, the shape function has not checked the filter.
    const std::optional<SymShape>& image = ctx.Input(kImage).shape;
    if (!image || filter == nullptr || filter->size() == 0) return;
    if (ctx.op().HasInput(kFilterZero) &&
        (zero == nullptr || (zero->size() != 1 && zero->size() != filter->dim(0)))) {
      return;
    }
    const ConvAttrs& attrs = ctx.Attrs<CodedConvAttrs>().fused.conv;
    filter_ =
        Pack(attrs, *filter, zero, fused_conv::HintsFor(attrs.window, *image, filter->shape()),
             ctx.pool(), ctx.store());
    ctx.Release(kFilter);
  }

  void Run(RuntimeContext& rt) const override {
    if (filter_) return Convolve(*filter_, rt);
    // The optimiser only makes nodes that can be prepared.
    Convolve(Pack(rt.Attrs<CodedConvAttrs>().fused.conv, rt.Input(kFilter),
                  rt.OptionalInput(kFilterZero), {.allow_winograd = false}, rt.pool(),
                  WeightStore::Plain()),
             rt);
  }

 private:
  static void Convolve(const cpu::PackedIntegerFilter& filter, RuntimeContext& rt) {
    const Tensor& x = rt.Input(kImage);
    cpu::IntegerConvArgs args{
        .batch = x.dim(0),
        .input = CodesOf(x),
        .is_signed = x.dtype() == kInt8,
        .zero = rt.HasInput(kImageZero) ? *CodesOf(rt.Input(kImageZero)) : uint8_t{0},
        .weight_zero = ZeroPointsOf(rt.OptionalInput(kFilterZero)),
        .output = OutputOf(rt),
        .codes = CodeStageOf(rt)};
    fused_conv::PlaceFilter(rt.Attrs<CodedConvAttrs>().fused.conv.window, x.shape(),
                            rt.Input(kFilter).shape(), rt.Output(0).shape(), args);
    cpu::ConvolveIntegers(
        filter, args, rt.pool(),
        rt.Scratch<std::byte>(rt.pool().size() * cpu::IntegerConvScratch(filter.shape)));
  }

  std::optional<cpu::PackedIntegerFilter> filter_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<CodedConv>("lampo:QuantizedConv"); }

}  // namespace lampo::ops::coded_conv
