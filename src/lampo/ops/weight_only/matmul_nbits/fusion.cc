#include "lampo/op/registrar.h"
#include "lampo/ops/weight_only/matmul_nbits/attrs.h"
#include "lampo/passes/rewriter.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::matmul_nbits {
namespace {

// Some quantisers list the blocks even where they have not reordered them.
bool BlocksAreInOrder(const Rewriter& rw, const Node& node) {
  if (node.input(kGroups) == kNoValue) return true;
  const Tensor* listed = rw.Constant(node.input(kGroups));
  if (listed == nullptr) return false;
  const auto& attrs = node.Attrs<MatMulNBitsAttrs>();
  const std::vector<int64_t> groups = ToVector<int64_t>(*listed);
  for (int64_t p = 0; p < attrs.k; ++p) {
    if (groups[p] != p / attrs.block_size) return false;
  }
  return true;
}

// As a CodedLinear, the product absorbs what follows it.
void LowerMatMulNBits(Rewriter& rw, const Node& node) {
  const Tensor* codes = rw.Constant(node.input(kB));
  if (node.deferred || codes == nullptr || codes->size() == 0 || !BlocksAreInOrder(rw, node))
    return;
  const ValueIds inputs{node.input(kA), node.input(kB),      node.input(kBias),
                        kNoValue,       node.input(kScales), node.input(kZeroPoints)};
  rw.Replace(node.output(),
             rw.Add("lampo:CodedLinear", inputs, node.Attrs<MatMulNBitsAttrs>().Operands().attrs));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("MatMulNBits is lowered", FusionStage::kCleanUp, "com.microsoft:MatMulNBits",
                 LowerMatMulNBits);
}

}  // namespace lampo::ops::matmul_nbits
