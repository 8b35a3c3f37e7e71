// Whatever element-wise nodes do with one tensor of codes, they can only give 256 results. Those
// are computed by the nodes' own kernels, so the table changes no bit.
#include <algorithm>
#include <map>
#include <numeric>

#include "lampo/cpu/coded_elementwise.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/coded/lookup/attrs.h"

namespace lampo::ops::lookup {
namespace {

// Enough for an activation written out in primitives.
constexpr size_t kLargestFunction = 24;

// Element-wise nodes whose inputs are one tensor of codes and constants of one element.
class FunctionOfCodes {
 public:
  explicit FunctionOfCodes(Rewriter& rw) : rw_(rw) {}

  ValueId source() const { return source_; }

  // Takes in a node and what it is computed from. False if that is no such function.
  bool Gather(const Node& node) {
    if (std::find(nodes_.begin(), nodes_.end(), &node) != nodes_.end()) return true;
    if (++visited_ > kLargestFunction || node.outputs.size() != 1) return false;
    for (const ValueId input : node.inputs) {
      if (!GatherValue(input)) return false;
    }
    nodes_.push_back(&node);
    return true;
  }

  // The last node's results for `codes`; null if they could not be computed.
  const Tensor* Evaluate(const Tensor& codes) {
    std::map<ValueId, ValueId> values = {{source_, rw_.AddConstant(codes)}};
    for (const Node* node : nodes_) {
      ValueIds inputs = node->inputs;
      for (ValueId& input : inputs) {
        if (values.contains(input)) input = values[input];
      }
      values[node->output()] = rw_.AddLike(*node, inputs)[0];
    }
    return rw_.Constant(values[nodes_.back()->output()]);
  }

 private:
  bool GatherValue(ValueId value) {
    if (value == kNoValue || rw_.Scalar(value)) return true;
    const Node* node = rw_.Producer(value);
    if (kByteCodes.Contains(rw_.Type(value)) && rw_.Producer(value, "lampo:Lookup") == nullptr) {
      if (source_ == kNoValue) source_ = value;
      return source_ == value;
    }
    const OpSchema* schema = node != nullptr ? node->op->schema() : nullptr;
    if (schema == nullptr || !schema->deterministic) return false;
    return (schema->elementwise || coding::Dequantized(rw_, value)) && Gather(*node);
  }

  Rewriter& rw_;
  ValueId source_ = kNoValue;
  std::vector<const Node*> nodes_;  // each after those of them that it reads
  size_t visited_ = 0;
};

void Tabulate(Rewriter& rw, const Node& node) {
  FunctionOfCodes function(rw);
  if (!coding::QuantizerCoding(rw, node) || !function.Gather(node)) return;
  const ValueId source = function.source();
  if (!rw.SameShape(source, node.output())) return;
  Tensor codes(rw.Type(source), {cpu::kCodeCount});
  std::iota(MutableCodesOf(codes), MutableCodesOf(codes) + codes.size(), 0);
  const Tensor* results = function.Evaluate(codes);
  if (results == nullptr) return;
  if (results->dtype() == codes.dtype() &&
      std::equal(CodesOf(codes), CodesOf(codes) + codes.size(), CodesOf(*results))) {
    return rw.Replace(node.output(), source);
  }
  rw.Replace(node.output(),
             rw.Add("lampo:Lookup", {source}, LookupAttrs{results->Reshaped(codes.shape())}));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("table of codes", FusionStage::kCompose, "QuantizeLinear", Tabulate);
}

}  // namespace lampo::ops::lookup
