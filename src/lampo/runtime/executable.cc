#include "lampo/runtime/executable.h"

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "lampo/base/cancellation.h"
#include "lampo/base/error.h"

#include "lampo/runtime/packed_codes.h"

namespace lampo {
namespace {

// Gives each dimension that is not a constant a lone symbol, with a name fit for messages.
class SymbolMaker {
 public:
  explicit SymbolMaker(bool share) : share_(share) {}

  SymDim For(const SymDim& dim, const std::string& input, size_t axis) {
    if (dim.is_constant()) return dim;
    if (const auto found = made_.find(dim); share_ && found != made_.end()) return found->second;
    std::string name = dim.is_symbol() ? ToString(dim) : Format("{}.shape[{}]", input, axis);
    while (!names_.insert(name).second) name += '\'';
    return made_[dim] = SymDim::Symbol(name);
  }

 private:
  bool share_;
  std::unordered_map<SymDim, SymDim, SymDimHash> made_;
  std::unordered_set<std::string> names_;
};

}  // namespace

std::unique_ptr<const Executable> Executable::ForSubgraph(const Subgraph& subgraph,
                                                          const CompileContext& context) {
  auto executable = std::make_unique<Executable>(*subgraph.graph, context);
  if (subgraph.input_info.size() != subgraph.graph->inputs.size()) return executable;
  try {
    executable->Plan(subgraph.input_info, /*share_symbols=*/true);
  } catch (const Error& error) {
    // A branch that is never taken may well contradict its inputs. The plain path reports the
    // fault if it is.
    if (error.kind() != ErrorKind::kInvalidArgument) throw;
  }
  return executable;
}

std::shared_ptr<const Executable> Executable::ForModel(Graph graph, const CompileContext& context,
                                                       bool share_symbols) {
  std::vector<SymTensor> declared;
  for (const Port& input : graph.inputs) declared.push_back(input.declared);
  auto executable = std::make_shared<Executable>(std::move(graph), context);
  try {
    executable->Plan(declared, share_symbols);
  } catch (const Error& first) {
    if (first.kind() != ErrorKind::kInvalidArgument || !share_symbols) throw;
    // The contradiction may only come from one name being used for different sizes.
    try {
      executable->Plan(declared, /*share_symbols=*/false);
    } catch (const Error&) {
      throw first;
    }
  }
  WeightTally weights;
  executable->AddWeightsTo(weights);
  executable->weights_bytes_ = weights.bytes();
  return executable;
}

void Executable::AddWeightsTo(WeightTally& tally) const {
  if (planned_) tally.Add(planned_->weights());
  tally.AddUnmapped(source_);
}

void Executable::Plan(std::span<const SymTensor> inputs, bool share_symbols) {
  Graph graph = detail::WithCodesUnpacked(source_);
  SymbolMaker symbols(share_symbols);
  for (size_t i = 0; i < inputs.size(); ++i) {
    Port& port = graph.inputs[i];
    if (inputs[i].is_constant()) {
      graph.value(port.value).info = SymTensor::Of(inputs[i].constant);
      port.value = graph.AddValue(port.name);  // what is passed goes unread
      continue;
    }
    SymTensor& info = graph.value(port.value).info = SymTensor(inputs[i].type);
    if (!info.type.is_tensor() || !info.type.known() || !inputs[i].shape) continue;
    SymShape shape = *inputs[i].shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      shape[axis] = symbols.For(shape[axis], port.name, axis);
    }
    info.shape = std::move(shape);
  }
  planned_ = std::make_unique<const Program>(std::move(graph), Program::Kind::kPlanned, context_);
}

std::vector<Value> Executable::Run(std::span<const Value> inputs, const RunOptions& options) const {
  if (inputs.size() != source_.inputs.size()) {
    Fail(ErrorKind::kInvalidModel, "the graph has {} inputs, but was given {}",
         source_.inputs.size(), inputs.size());
  }
  if (planned_) {
    if (auto outputs = planned_->Run(inputs, options)) return *std::move(outputs);
  }
  {
    const std::lock_guard lock(mutex_);
    const detail::Cancellation::Pause pause;
    if (!plain_)
      plain_ = std::make_unique<const Program>(detail::WithCodesUnpacked(source_),
                                               Program::Kind::kPlain, context_);
  }
  return plain_->Run(inputs, options).value();
}

}  // namespace lampo
