// As a lampo:IntegerLinear, a product absorbs what follows it, and those that read the same floats
// share their DynamicQuantizeLinear.
#include "lampo/op/registrar.h"
#include "lampo/ops/integer/integer_linear/match.h"
#include "lampo/ops/integer/integer_matmul_to_float/inputs.h"
#include "lampo/ops/linalg/linear/attrs.h"

namespace lampo::ops::integer_matmul_to_float {
namespace {

struct NoAttrs {
  void Visit(AttrVisitor& /*visit*/) {}
};

bool SuitsIntegerLinear(const Rewriter& rw, const Node& node, int scale, int zero_point) {
  if (node.deferred || rw.Type(node.output()) != kFloat32 || !rw.Has("lampo:IntegerLinear") ||
      !integer_linear::IsWeightMatrix(rw, node.input(kB))) {
    return false;
  }
  const SymDim& columns = rw.ShapeOf(node.input(kB))->back();
  return integer_linear::SuitsColumns(rw, node.input(scale), columns) &&
         integer_linear::SuitsColumns(rw, node.input(zero_point), columns);
}

void LowerDynamic(Rewriter& rw, const Node& node) {
  if (!SuitsIntegerLinear(rw, node, kDynamicScale, kDynamicZeroPoint)) return;
  if (!rw.Has("DynamicQuantizeLinear")) return;
  const ValueIds a = rw.AddWithOutputs("DynamicQuantizeLinear", {node.input(kA)}, NoAttrs(), 3);
  rw.Replace(node.output(), rw.Add("lampo:IntegerLinear",
                                   {a[0], node.input(kB), node.input(kDynamicBias), kNoValue, a[1],
                                    a[2], node.input(kDynamicScale), node.input(kDynamicZeroPoint)},
                                   LinearAttrs()));
}

void LowerToFloat(Rewriter& rw, const Node& node) {
  if (!SuitsIntegerLinear(rw, node, kBScale, kBZeroPoint)) return;
  if (!integer_linear::IsShared(rw, node.input(kAScale))) return;
  rw.Replace(node.output(), rw.Add("lampo:IntegerLinear",
                                   {node.input(kA), node.input(kB), node.input(kToFloatBias),
                                    kNoValue, node.input(kAScale), node.input(kAZeroPoint),
                                    node.input(kBScale), node.input(kBZeroPoint)},
                                   LinearAttrs()));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("DynamicQuantizeMatMul is lowered", FusionStage::kCleanUp, kDynamic, LowerDynamic);
  registrar.Rule("MatMulIntegerToFloat is lowered", FusionStage::kCleanUp, kToFloat, LowerToFloat);
}

}  // namespace lampo::ops::integer_matmul_to_float
