#include "lampo/op/kernel.h"

#include <algorithm>

#include "lampo/op/registrar.h"
#include "lampo/ops/conv/conv/attrs.h"
#include "lampo/ops/integer/byte_product/product.h"
#include "lampo/ops/quantize/codes/codes.h"
#include "lampo/ops/quantize/integer_product/multiply.h"

namespace lampo::ops::integer_product {
namespace {

// The matrix at a position of the batch, with its parameters, which differ along `line_axis`.
QuantizedMatrix MatrixAt(RuntimeContext& rt, const QuantizedInput& input, const Shape& position,
                         int line_axis) {
  const auto start = [&](const Tensor& tensor) {
    if (position.empty()) return int64_t{0};
    return OffsetOf(position, BroadcastStrides(tensor.shape(), position.size() + 2));
  };
  const auto per_line = [&](int index) -> PerLine {
    if (index == kNoInput) return {};
    const Tensor& values = rt.Input(index);
    if (values.size() == 1) return {&values};
    return {&values, start(values), values.rank() == 1 || values.dim(line_axis) > 1};
  };
  const Tensor& codes = rt.Input(input.codes);
  return {&codes, start(codes), per_line(input.scale), per_line(input.zero_point)};
}

byte_product::ByteFactor BytesAt(RuntimeContext& rt, const QuantizedInput& input) {
  byte_product::ByteFactor factor = byte_product::FactorOf(rt.Input(input.codes), {}, {});
  if (input.zero_point != kNoInput) {
    factor.zero_points = byte_product::ZeroPointsOf(rt, input.zero_point);
  }
  if (input.scale != kNoInput) {
    factor.scales = {codes::WidenedInput(rt, input.scale), rt.Input(input.scale).shape()};
  }
  return factor;
}

class QuantizedMatMul final : public KernelBase {
 public:
  explicit QuantizedMatMul(const Operation& op) : inputs_(op) {}

  void Prepare(PrepareContext& ctx) override {
    const auto is_integer = [&](int index) {
      return index == kNoInput || IsInteger(ctx.Input(index).dtype());
    };
    if (is_integer(inputs_.first.codes) && is_integer(inputs_.result.zero_point)) {
      b_.Prepare(ctx, inputs_.second.codes);
    }
  }

  void Run(RuntimeContext& rt) const override {
    Tensor& y = rt.Output(0);
    if (IsFloat(rt.Input(inputs_.first.codes).dtype()) ||
        IsFloat(rt.Input(inputs_.second.codes).dtype()) || IsFloat(y.dtype())) {
      return MultiplyWithFloat8(rt);
    }
    b_.Multiply(BytesAt(rt, inputs_.first), BytesAt(rt, inputs_.second),
                byte_product::OutputInto(y, rt, inputs_.result.scale), rt);
  }

 private:
  void MultiplyWithFloat8(RuntimeContext& rt) const {
    const Tensor& a = rt.Input(inputs_.first.codes);
    const Tensor& b = rt.Input(inputs_.second.codes);
    const Tensor& y = rt.Output(0);
    const ProductSize size = {
        .m = a.rank() > 1 ? a.dim(-2) : 1, .n = b.rank() > 1 ? b.dim(-1) : 1, .k = a.dim(-1)};
    const Shape batch(y.shape().begin(), y.shape().begin() + std::max({a.rank(), b.rank(), 2}) - 2);
    MultiplyAll(rt, size, inputs_.result, [&](int64_t product) {
      const Shape position = PositionOf(product, batch);
      return Factors{.a = MatrixAt(rt, inputs_.first, position, -2),
                     .b = MatrixAt(rt, inputs_.second, position, -1)};
    });
  }

  Inputs inputs_;
  byte_product::RightFactor b_;
};

// Whether an image is its own matrix of patches.
bool IsPointwise(const Window& window) {
  return std::all_of(window.begin(), window.end(), [](const WindowAxis& axis) {
    return axis.kernel == 1 && axis.stride == 1 && axis.input == axis.output;
  });
}

// A product for each group of each image: its filters times its patches.
class QuantizedConv final : public KernelBase {
 public:
  explicit QuantizedConv(const Operation& op) : inputs_(op) {}

  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<ConvAttrs>();
    const Tensor& x = rt.Input(inputs_.first.codes);
    const Tensor& w = rt.Input(inputs_.second.codes);
    const Tensor& y = rt.Output(0);
    const Window window = PlaceWindow(attrs.window, SpatialDims(x.shape()), SpatialDims(w.shape()),
                                      SpatialDims(y.shape()));
    const ProductSize size = {.m = w.dim(0) / attrs.group,
                              .n = ElementCount(y.shape(), 2, y.rank()),
                              .k = w.size() / w.dim(0),
                              .window = IsPointwise(window) ? nullptr : &window};
    const int64_t group_pixels = x.size() / x.dim(0) / attrs.group;
    MultiplyAll(rt, size, inputs_.result, [&](int64_t product) {
      const int64_t channel = product % attrs.group * size.m;
      const auto per_channel = [&](int index) -> PerLine {
        if (index == kNoInput) return {};
        const bool varies = rt.Input(index).size() > 1;
        return {&rt.Input(index), varies ? channel : 0, varies};
      };
      const auto matrix = [&](const QuantizedInput& input, int64_t first) -> QuantizedMatrix {
        return {&rt.Input(input.codes), first, per_channel(input.scale),
                per_channel(input.zero_point)};
      };
      return Factors{matrix(inputs_.second, channel * size.k),
                     matrix(inputs_.first, product * group_pixels), per_channel(inputs_.bias)};
    });
  }

 private:
  Inputs inputs_;
};

}  // namespace

void AddKernels(Registrar& registrar) {
  for (const char* key : {"MatMulInteger", "QLinearMatMul"}) registrar.Kernel<QuantizedMatMul>(key);
  for (const char* key : {"ConvInteger", "QLinearConv"}) registrar.Kernel<QuantizedConv>(key);
}

}  // namespace lampo::ops::integer_product
