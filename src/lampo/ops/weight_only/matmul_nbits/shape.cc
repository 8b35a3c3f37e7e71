#include "lampo/ops/linalg/matmul/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/weight_only/matmul_nbits/attrs.h"

namespace lampo::ops::matmul_nbits {
namespace {

void InferMatMulNBits(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<MatMulNBitsAttrs>();
  if (attrs.bits != 2 && attrs.bits != 4 && attrs.bits != 8) {
    Fail(ErrorKind::kUnsupported, "bits is {}, but must be 2, 4 or 8", attrs.bits);
  }
  if (attrs.accuracy_level < 0 || attrs.accuracy_level > 4) {
    Fail("accuracy_level is {}, but must be from 0 to 4", attrs.accuracy_level);
  }
  if (attrs.weight_prepacked != 0) {
    Fail(ErrorKind::kUnsupported, "weight_prepacked is {}, but layouts for GPUs are not supported",
         attrs.weight_prepacked);
  }
  coded_linear::InferCodedProduct(ctx, attrs.Operands());
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("com.microsoft:MatMulNBits", InferMatMulNBits);
  registrar.PeakMemoryFn("com.microsoft:MatMulNBits", [](ShapesContext& ctx) {
    return coded_linear::CodedProductScratch(ctx, ctx.Attrs<MatMulNBitsAttrs>().Operands());
  });
  registrar.FlopsFn("com.microsoft:MatMulNBits", MatMulFlops);
}

}  // namespace lampo::ops::matmul_nbits
