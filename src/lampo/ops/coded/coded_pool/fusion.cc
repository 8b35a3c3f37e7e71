#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_pool/attrs.h"
#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/conv/layout/channels_last.h"
#include "lampo/ops/conv/pool/attrs.h"

namespace lampo::ops::coded_pool {
namespace {

void MoveCodedMaxPool(Rewriter& rw, const Node& node) {
  const DataType type = rw.Type(node.input(0));
  const ValueId image = ChannelsLastSource(rw, node.input(0), type);
  if (image == kNoValue || !kByteCodes.Contains(type) || rw.IsUsed(node.output(1))) return;
  if (rw.ShapeOf(image)->size() > FusedPoolAttrs::kMaxWindowedRank) return;
  const CodedPoolAttrs attrs{{.window = node.Attrs<PoolAttrs>().window}};
  rw.Replace(node.output(), ToChannelsFirst(rw, rw.Add("lampo:QuantizedPool", {image}, attrs)));
}

// The maximum of such a window is minus infinity, for which there is no code.
bool MayMissTheImage(const WindowAttrs& window) {
  for (size_t axis = 0; axis < window.kernel_shape.size(); ++axis) {
    const int64_t padding = std::max(window.pad_before(axis), window.pad_after(axis));
    if (window.dilation(axis) > 1 || padding >= window.kernel_shape[axis]) return true;
  }
  return false;
}

// A larger code stands for a larger number.
void PoolBeforeDequantizing(Rewriter& rw, const Node& node) {
  const auto& attrs = node.Attrs<FusedPoolAttrs>();
  std::optional<coding::Coded> coded = coding::Dequantized(rw, node.input(0));
  if (!coded || attrs.average || MayMissTheImage(attrs.window)) return;
  coded->codes = rw.Add("lampo:QuantizedPool", {coded->codes}, CodedPoolAttrs{attrs});
  rw.Replace(node.output(), coding::AddDequantized(rw, *coded));
}

void AverageCodes(Rewriter& rw, const Node& node) {
  const std::optional<CodingAttrs> result = coding::QuantizerCoding(rw, node);
  const Node* flatten = rw.SoleProducer(node.input(0), "Flatten");
  const Node* pool = rw.SoleProducer((flatten != nullptr ? *flatten : node).input(0), "lampo:Pool");
  if (!result || pool == nullptr || !pool->Attrs<FusedPoolAttrs>().average) return;
  const std::optional<coding::Coded> coded = coding::Dequantized(rw, pool->input(0));
  if (!coded || rw.Type(coded->codes) != rw.Type(node.output())) return;
  if (!std::isnormal(coded->coding.scale / result->scale)) return;
  const ValueId pooled =
      rw.Add("lampo:QuantizedPool", {coded->codes},
             CodedPoolAttrs{pool->Attrs<FusedPoolAttrs>(), coded->coding, *result});
  rw.Replace(node.output(), flatten != nullptr ? rw.AddLike(*flatten, {pooled})[0] : pooled);
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("channels-last MaxPool of codes", FusionStage::kLayout, "MaxPool",
                 MoveCodedMaxPool);
  registrar.Rule("maximum of codes", FusionStage::kLayout, "lampo:Pool", PoolBeforeDequantizing);
  registrar.Rule("average of codes", FusionStage::kAbsorb, "QuantizeLinear", AverageCodes);
}

}  // namespace lampo::ops::coded_pool
