#include "lampo/op/registrar.h"
#include "lampo/ops/tensor/gather/attrs.h"
#include "lampo/ops/weight_only/coded_constant/match.h"
#include "lampo/ops/weight_only/coded_gather/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops::coded_gather {
namespace {

// Runs among the first rules, before the table is folded.
void DequantizeRowsOnly(Rewriter& rw, const Node& node) {
  // Casts go after the Gather, in their order.
  constexpr size_t kMostCasts = 2;
  SmallVector<const Node*, kMostCasts> casts;
  ValueId source = node.input(0);
  while (casts.size() < kMostCasts && rw.Producer(source, "Cast") != nullptr) {
    casts.push_back(rw.Producer(source));
    source = casts.back()->input(0);
  }
  if (node.deferred || rw.Producer(source, "DequantizeLinear") == nullptr) return;
  const std::optional<CodedConstant> table = MatchCodedConstant(rw, source);
  if (!table || rw.Type(table->scales) != rw.Type(source)) return;

  CodedGatherAttrs attrs{.gather_axis = node.Attrs<GatherAttrs>().axis,
                         .quantize_axis = table->axis.value_or(0),
                         .block_size = table->block_size};
  const Tensor& codes = *rw.Constant(table->codes);
  if (codes.size() == 0) return;
  ValueIds inputs{table->codes, node.input(1), table->scales, table->zero_points};
  if (table->block_size == 0) {
    attrs.block_size = table->axis ? 1 : 0;
    Shape shape(codes.rank(), 1);
    if (table->axis) shape[*table->axis] = codes.dim(*table->axis);
    for (const int input : {kScales, kZeroPoints}) {
      if (inputs[input] == kNoValue) continue;
      inputs[input] = rw.AddConstant(rw.Constant(inputs[input])->Reshaped(shape));
    }
  }
  ValueId rows = rw.Add("lampo:CodedGather", inputs, attrs);
  for (size_t i = casts.size(); i-- > 0;) rows = rw.AddLike(*casts[i], {rows})[0];
  rw.Replace(node.output(), rows);
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("Gather before a table's DequantizeLinear", FusionStage::kCleanUp, "Gather",
                 DequantizeRowsOnly);
}

}  // namespace lampo::ops::coded_gather
