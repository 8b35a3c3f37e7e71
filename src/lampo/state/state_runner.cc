#include "lampo/state/state_runner.h"

#include <algorithm>
#include <utility>

namespace lampo::detail {
namespace {

const FoundCache* CacheOf(const StateLink& link, const std::vector<FoundCache>& caches) {
  const auto found = std::find_if(caches.begin(), caches.end(), [&](const FoundCache& cache) {
    return cache.input == link.input && cache.output == link.output;
  });
  return found == caches.end() ? nullptr : &*found;
}

}  // namespace

StateRunner::StateRunner(const SessionParts& session, std::vector<StateLink> links, GraphForm form)
    : session_(session),
      links_(std::move(links)),
      form_(std::move(form)),
      meter_(session.NewMeter()),
      held_(links_.size()),
      in_place_(links_.size()) {
  Compile(/*share_symbols=*/true);
}

void StateRunner::Compile(bool share_symbols) {
  const CompileContext& context = session_.context();
  const auto compile = [&](const GraphForm& form) {
    return session_.Edited(form.Key(), share_symbols,
                           [&](Graph& graph) { form.Apply(graph, context.registry); });
  };
  GraphForm form = form_;
  // It takes a rewrite rule to bring a turned Concat to the first axis.
  if (context.level >= GraphOptimizationLevel::kBasic &&
      HasStandard(context.registry, "Transpose")) {
    // The usual graph shows no cache that is inside an If.
    const auto caches = form.true_input ? FindCaches(*compile(form)) : FindCaches(session_.usual());
    for (const StateLink& link : links_) {
      const FoundCache* cache = CacheOf(link, caches);
      if (cache != nullptr && cache->layout.kind == HeldLayout::Kind::kTurned)
        form.turned.push_back(*cache);
    }
  }
  std::shared_ptr<const Executable> executable = compile(form);

  const std::vector<FoundCache> caches = FindCaches(*executable);
  std::vector<HeldTensor> held;
  std::vector<bool> in_place;
  const MemoryMeter::Scope metered(meter_);
  for (size_t i = 0; i < links_.size(); ++i) {
    const FoundCache* turned = CacheOf(links_[i], form.turned);
    const FoundCache* cache = CacheOf(links_[i], caches);
    const bool appends =
        turned != nullptr && StartsWithInput(*executable, links_[i].output, links_[i].input);
    const bool marked =
        cache != nullptr && turned == nullptr && cache->layout.kind == HeldLayout::Kind::kMarked;
    in_place.push_back(appends || marked);
    held.emplace_back(turned != nullptr ? turned->layout : marked ? cache->layout : HeldLayout());
    if (held_[i].defined()) held.back().Set(held_[i].Get());
  }
  frame_.reset();
  executable_ = std::move(executable);
  held_ = std::move(held);
  in_place_ = std::move(in_place);
  shares_symbols_ = share_symbols;
}

void StateRunner::StopSharingSymbols() {
  if (shares_symbols_) Compile(/*share_symbols=*/false);
}

void StateRunner::Set(size_t link, const Tensor& value) {
  const MemoryMeter::Scope metered(meter_);
  held_[link].Set(value);
}

// Of two outputs that share their memory, the later gets its room and the other is copied.
void StateRunner::LendMemory() {
  for (const bool in_place : {false, true}) {
    for (size_t i = 0; i < links_.size(); ++i) {
      const Tensor* next = frame_->PlannedOutput(links_[i].output);
      if (next == nullptr || in_place_[i] != in_place) continue;
      const bool is_read = links_[i].input != kNoInput;
      frame_->Lend(links_[i].output, in_place  ? held_[i].RoomToGrow(*next, reserved_)
                                     : is_read ? held_[i].RoomBeside(*next)
                                               : held_[i].RoomInstead(*next));
    }
  }
}

bool StateRunner::RunPlanned(std::vector<Value>& inputs, const RunOptions& options,
                             std::vector<Value>* outputs) {
  if (executable_->planned() == nullptr) return false;
  const MemoryMeter::Scope metered(meter_);
  if (!frame_) frame_ = std::make_unique<Frame>(*executable_->planned(), Arena::Policy::kKept);
  const auto link_inputs = [&] {
    for (size_t i = 0; i < links_.size(); ++i) {
      if (links_[i].input != kNoInput) inputs[links_[i].input].tensor() = held_[i].seen();
    }
  };
  try {
    link_inputs();
    if (!frame_->Fit(inputs)) return false;
    LendMemory();
    link_inputs();  // growing may have moved them
    frame_->Execute(inputs, options);
    for (size_t i = 0; i < links_.size(); ++i)
      held_[i].Receive(frame_->Output(links_[i].output).tensor());
    for (int output = 0; outputs != nullptr && output < std::ssize(*outputs); ++output) {
      const auto keeps = [&](const StateLink& link) { return link.output == output; };
      if (std::none_of(links_.begin(), links_.end(), keeps))
        (*outputs)[output] = frame_->OwnedOutput(output);
    }
  } catch (...) {
    frame_.reset();  // no half-finished frame is ever reused
    throw;
  }
  frame_->Release();
  for (HeldTensor& tensor : held_) tensor.Commit();
  return true;
}

std::vector<Value> StateRunner::RunCopying(Feeds feeds, std::vector<std::string> names,
                                           const RunOptions& options) {
  const size_t asked = names.size();
  for (size_t i = 0; i < links_.size(); ++i) {
    names.push_back(session_.outputs()[links_[i].output].name);
    if (links_[i].input != kNoInput)
      feeds.emplace_back(session_.inputs()[links_[i].input].name, held_[i].Get());
  }
  std::vector<Value> results = session_.Run(feeds, names, options);
  for (size_t i = 0; i < links_.size(); ++i) {
    if (links_[i].input != kNoInput) session_.checker().Check(links_[i].input, results[asked + i]);
  }
  for (size_t i = 0; i < links_.size(); ++i) Set(i, results[asked + i].tensor());
  results.resize(asked);
  return results;
}

}  // namespace lampo::detail
