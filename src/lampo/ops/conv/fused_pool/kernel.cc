#include "lampo/op/kernel.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/conv/fused_pool/placement.h"
#include "lampo/ops/conv/pool/planes.h"

namespace lampo::ops::fused_pool {
namespace {

cpu::PoolAxis ToPoolAxis(const WindowAxis& axis) {
  return {.input = axis.input,
          .output = axis.output,
          .kernel = axis.kernel,
          .stride = axis.stride,
          .dilation = axis.dilation,
          .pad_before = axis.pad_before,
          .pad_after = axis.pad_after};
}

class FusedPool final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<FusedPoolAttrs>();
    const Tensor& x = rt.Input(0);
    Tensor& y = rt.Output(0);
    if (attrs.global()) {
      return pool::PoolPlanes(attrs.average, {x.dim(0), x.size() / y.size(), x.dim(-1)},
                              x.Data<float>(), y.MutableData<float>(), rt.pool());
    }
    cpu::Pool(ToPoolOp(attrs), PlacePool(attrs, x.shape(), y.shape()), x.Data<float>(),
              y.MutableData<float>(), rt.pool());
  }
};

}  // namespace

cpu::PoolOp ToPoolOp(const FusedPoolAttrs& attrs) {
  if (!attrs.average) return cpu::PoolOp::kMax;
  return attrs.count_include_pad ? cpu::PoolOp::kAverageWithPadding : cpu::PoolOp::kAverage;
}

cpu::PoolShape PlacePool(const FusedPoolAttrs& attrs, const Shape& x, const Shape& y) {
  cpu::PoolShape shape{.batch = x[0], .channels = x.back()};
  if (attrs.global()) {
    shape.width.input = ElementCount(x, 1, x.size() - 1);
    shape.width.kernel = std::max<int64_t>(shape.width.input, 1);
    return shape;
  }
  const Window window =
      PlaceWindow(attrs.window, SpatialDims(x, ImageLayout::kChannelsLast),
                  attrs.window.kernel_shape, SpatialDims(y, ImageLayout::kChannelsLast));
  if (window.size() == 2) shape.height = ToPoolAxis(window[0]);
  shape.width = ToPoolAxis(window.back());
  return shape;
}

void AddKernels(Registrar& registrar) { registrar.Kernel<FusedPool>("lampo:Pool"); }

}  // namespace lampo::ops::fused_pool
