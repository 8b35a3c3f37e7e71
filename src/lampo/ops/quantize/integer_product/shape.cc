#include "lampo/ops/conv/conv/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/byte_product/shape.h"
#include "lampo/ops/linalg/matmul/shape.h"
#include "lampo/ops/quantize/integer_product/inputs.h"
#include "lampo/ops/quantize/integer_product/workspace.h"

namespace lampo::ops::integer_product {
namespace {

void ForEachParameter(const QuantizedInput& input, FunctionRef<void(int index)> check) {
  for (const int index : {input.scale, input.zero_point}) {
    if (index != kNoInput) check(index);
  }
}

void RequirePerTensor(ShapesContext& ctx, const QuantizedInput& input) {
  ForEachParameter(input, [&](int index) { ctx.RequireScalar(index); });
}

void RequirePerLine(ShapesContext& ctx, const QuantizedInput& input, bool by_rows) {
  ForEachParameter(
      input, [&](int index) { byte_product::RequirePerLine(ctx, index, input.codes, by_rows); });
}

void InferMatMul(ShapesContext& ctx) {
  const Inputs inputs(ctx.op());
  ctx.SetOutputShape(0, MatMulShape(ctx, inputs.first.codes, inputs.second.codes));
  RequirePerLine(ctx, inputs.first, /*by_rows=*/true);
  RequirePerLine(ctx, inputs.second, /*by_rows=*/false);
  RequirePerTensor(ctx, inputs.result);
}

void InferConv(ShapesContext& ctx) {
  const Inputs inputs(ctx.op());
  const SymShape shape = conv::ConvolvedShape(ctx, ctx.Attrs<ConvAttrs>(), inputs.second.codes,
                                              ImageLayout::kChannelsFirst);
  ctx.SetOutputShape(0, shape);
  RequirePerTensor(ctx, inputs.first);
  ForEachParameter(inputs.second, [&](int index) {
    byte_product::RequireOneOrEach(ctx, index, shape[1], "output channels");
  });
  RequirePerTensor(ctx, inputs.result);
  if (inputs.bias != kNoInput) conv::RequirePerChannel(ctx, inputs.bias, shape[1]);
}

SymDim Workspaces(ShapesContext& ctx) { return ScratchFor(ctx.threads(), sizeof(Workspace)); }

SymDim MatMulScratch(ShapesContext& ctx) {
  const Inputs inputs(ctx.op());
  for (const int index : {inputs.first.codes, inputs.second.codes, inputs.result.zero_point}) {
    if (index != kNoInput && IsFloat(ctx.InputType(index))) return Workspaces(ctx);
  }
  SymDim bytes = byte_product::ProductScratch(ctx);
  for (const int scale : {inputs.first.scale, inputs.second.scale}) {
    if (scale == kNoInput || ctx.InputType(scale) == kFloat32) continue;
    bytes += ScratchFor(ElementCount(ctx.InputShape(scale)), sizeof(float));
  }
  return bytes;
}

}  // namespace

void AddShapes(Registrar& registrar) {
  for (const char* key : {"MatMulInteger", "QLinearMatMul"}) {
    registrar.ShapeFn(key, InferMatMul);
    registrar.FlopsFn(key, MatMulFlops);
    registrar.PeakMemoryFn(key, MatMulScratch);
  }
  for (const char* key : {"ConvInteger", "QLinearConv"}) {
    registrar.ShapeFn(key, InferConv);
    registrar.FlopsFn(key, [](ShapesContext& ctx) {
      return conv::ConvFlops(ctx, Inputs(ctx.op()).second.codes);
    });
    registrar.PeakMemoryFn(key, Workspaces);
  }
}

}  // namespace lampo::ops::integer_product
