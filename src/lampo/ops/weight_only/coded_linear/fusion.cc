// These rules run among the first, before the weights are folded.
#include "lampo/cpu/scratch_nibbles.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/gemm/attrs.h"
#include "lampo/ops/linalg/linear/coded_attrs.h"
#include "lampo/ops/weight_only/coded_constant/match.h"
#include "lampo/passes/rewriter.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::coded_linear {
namespace {

// The attributes of the product by a weight, if it has a scale for each block of each column.
std::optional<CodedLinearAttrs> ProductBy(const Rewriter& rw, const CodedConstant& weight,
                                          bool transposed) {
  const Tensor& codes = *rw.Constant(weight.codes);
  if (codes.rank() != 2) return std::nullopt;
  const int depth_axis = weight.transposed != transposed ? 1 : 0;
  const WeightCoding coding{codes.dim(depth_axis), codes.dim(1 - depth_axis), weight.block_size};
  const bool packs = weight.block_size > 0 ? weight.axis == depth_axis &&
                                                 cpu::CanPackBlocks(coding.k, weight.block_size)
                                           : weight.axis != depth_axis;
  if (!packs) return std::nullopt;
  return CodedLinearAttrs{{.transpose_weight = depth_axis == 1}, coding};
}

void FromDequantized(Rewriter& rw, const Node& node) {
  const std::optional<CodedConstant> weight = MatchCodedConstant(rw, node.input(1));
  if (!weight || node.deferred) return;
  // Where both factors are bytes, the product can be one of integers.
  const bool bytes = ElementBits(rw.Type(weight->codes)) == 8 && weight->block_size == 0;
  if (bytes && rw.Producer(node.input(0), "DequantizeLinear") != nullptr) return;
  const GemmAttrs gemm = node.Is("Gemm") ? node.Attrs<GemmAttrs>() : GemmAttrs();
  std::optional<CodedLinearAttrs> attrs = ProductBy(rw, *weight, gemm.transpose_b);
  ValueId c = gemm.beta == 0 ? kNoValue : node.input(2);
  if (!attrs || (gemm.transpose_a && !rw.Has("Transpose"))) return;
  if (c != kNoValue && !(rw.Has("Add") && rw.Has("Mul"))) return;

  attrs->linear.alpha = gemm.alpha;
  const ValueId x =
      gemm.transpose_a ? rw.Add("Transpose", {node.input(0)}, TransposeAttrs()) : node.input(0);
  ValueId y =
      rw.Add("lampo:CodedLinear",
             {x, weight->codes, kNoValue, kNoValue, weight->scales, weight->zero_points}, *attrs);
  // The product takes C back if it has a place for it.
  if (c != kNoValue && gemm.beta != 1) {
    c = rw.Add("Mul", {c, rw.AddConstant(Convert(Tensor::Scalar(gemm.beta), rw.Type(c)))});
  }
  if (c != kNoValue) y = rw.Add("Add", {y, c});
  rw.Replace(node.output(), y);
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("CodedLinear from MatMul", FusionStage::kCleanUp, "MatMul", FromDequantized);
  registrar.Rule("CodedLinear from Gemm", FusionStage::kCleanUp, "Gemm", FromDequantized);
}

}  // namespace lampo::ops::coded_linear
