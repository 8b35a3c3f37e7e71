#include "lampo/passes/fold.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "lampo/base/error.h"
#include "lampo/base/memory_meter.h"
#include "lampo/passes/fold_allowance.h"
#include "lampo/shapes/flops.h"

namespace lampo {
namespace {

constexpr int64_t kSmallResult = int64_t{64} << 10;
// A mask or a table made from a few numbers is kept up to this size, and made in each run beyond.
constexpr int64_t kLargestExpansion = int64_t{16} << 20;
// Widening a weight from a byte to float32.
constexpr int64_t kLargestGrowth = 4;
// Their shapes do not tell how long these take, and no model applies them to its weights.
constexpr std::array<std::string_view, 7> kUnforeseeable = {
    "Det",      "GridSample",     "ImageDecoder", "MaxRoiPool", "NonMaxSuppression",
    "RoiAlign", "TfIdfVectorizer"};

bool OutputsAreResolved(const Graph& graph, const Node& node) {
  return std::all_of(node.outputs.begin(), node.outputs.end(), [&](ValueId id) {
    if (id == kNoValue) return true;
    const SymTensor& info = graph.value(id).info;
    return info.is_constant() || (info.elements && IsKnown(*info.elements));
  });
}

int64_t CharactersRead(const Graph& graph, const Node& node) {
  int64_t count = 0;
  for (const SymTensor* input : graph.InputInfo(node)) {
    if (input == nullptr || input->dtype() != kString) continue;
    for (const std::string& text : input->constant.Span<std::string>()) count += std::ssize(text);
  }
  return count;
}

// The bytes of the node's results, if they are worth computing ahead.
std::optional<int64_t> BytesWorthFolding(const Graph& graph, const Node& node, int64_t input_bytes,
                                         FoldSize size) {
  const int64_t budget = size == FoldSize::kSmall
                             ? kSmallResult
                             : std::max(kLargestExpansion, kLargestGrowth * input_bytes);
  int64_t bytes = 0;
  for (const ValueId id : node.outputs) {
    if (id == kNoValue) continue;
    const SymTensor& info = graph.value(id).info;
    if (!info.type.is_tensor() || !info.type.known()) return {};
    const std::optional<Shape> shape = info.shape ? ToShape(*info.shape) : std::nullopt;
    // A size that depends on data is taken to be like that of the data.
    const int64_t count = shape ? ElementCount(*shape) : input_bytes;
    // Any one string may be made of all that the node reads.
    const int64_t each =
        ElementSize(info.dtype()) + (info.dtype() == kString ? CharactersRead(graph, node) : 0);
    if (count > (budget - bytes) / each) return {};
    bytes += count * each;
  }
  return bytes;
}

bool SpendAllowance(const Graph& graph, const Node& node, int64_t bytes) {
  using detail::FoldAllowance;
  if (node.op->schema()->domain == "ai.onnx.ml" ||
      std::count(kUnforeseeable.begin(), kUnforeseeable.end(), node.op->key()) != 0) {
    return false;
  }
  try {
    const SymDim flops = NodeFlops(graph, node);
    return flops.is_constant() &&
           FoldAllowance::Spend(bytes + flops.constant() / FoldAllowance::kFlopsPerByte);
  } catch (const Error&) {
    return false;  // the count overflows
  }
}

// Nothing if the kernel's scratch, or a result whose size depends on data, is too large.
std::vector<Value> EvaluateMetered(const Node& node, std::span<const Value> inputs,
                                   const ConstantEvaluator& evaluate, int64_t result_bytes) {
  const int64_t limit = result_bytes + detail::FoldAllowance::Left();
  const MemoryMeter::Scope metered(std::make_shared<MemoryMeter>(limit, 0));
  try {
    return evaluate(node.op, inputs);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kOutOfMemory) throw;
    return {};
  }
}

void ComputeOutputs(Graph& graph, const Node& node, const ConstantEvaluator& evaluate,
                    FoldSize size) {
  const OpDefinition& definition = node.op->definition();
  if (definition.kernel == nullptr || definition.schema == nullptr ||
      !definition.schema->deterministic || !node.subgraphs.empty()) {
    return;
  }
  std::vector<Value> inputs;
  int64_t input_bytes = 0;
  for (const ValueId id : node.inputs) {
    if (id != kNoValue && !graph.value(id).info.is_constant()) return;
    input_bytes += inputs.emplace_back(id == kNoValue ? Tensor() : graph.value(id).info.constant)
                       .tensor()
                       .byte_size();
  }
  if (definition.kernel->is_view) {
    SymTensor& info = graph.value(node.output()).info;
    if (const auto shape = info.shape ? ToShape(*info.shape) : std::nullopt) {
      info.constant = inputs[0].tensor().Reshaped(*shape);
    }
    return;
  }
  const std::optional<int64_t> bytes = BytesWorthFolding(graph, node, input_bytes, size);
  // Gather and Slice take small parts of a large table, perhaps thousands of times.
  const bool reads_part = node.Is("Gather") || node.Is("Slice");
  if (!bytes || !SpendAllowance(graph, node, *bytes + (reads_part ? *bytes : input_bytes))) return;
  const std::vector<Value> outputs = EvaluateMetered(node, inputs, evaluate, *bytes);
  int64_t unforeseen = -*bytes;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue) graph.value(node.outputs[i]).info = SymTensor::Of(outputs[i]);
    unforeseen += outputs[i].tensor().byte_size();
  }
  if (unforeseen > 0) detail::FoldAllowance::Spend(unforeseen);
  for (const Value& input : inputs) input.tensor().Evict();
}

}  // namespace

bool FoldNode(Graph& graph, NodeId id, const ConstantEvaluator& evaluate, FoldSize size) {
  const Node& node = graph.node(id);
  if (evaluate && !OutputsAreResolved(graph, node)) ComputeOutputs(graph, node, evaluate, size);
  if (!OutputsAreResolved(graph, node)) return false;
  graph.RemoveNode(id);
  return true;
}

}  // namespace lampo
