#include "lampo/state/state.h"

#include <algorithm>
#include <set>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/state/links.h"

namespace lampo {
namespace {

using detail::SessionParts;
using detail::StateLink;

int PlaceOf(const std::vector<ValueInfo>& ports, const std::string& name) {
  const auto found = std::find_if(ports.begin(), ports.end(),
                                  [&](const ValueInfo& port) { return port.name == name; });
  return found == ports.end() ? -1 : static_cast<int>(found - ports.begin());
}

int RequirePlace(const std::vector<ValueInfo>& ports, const std::string& name,
                 std::string_view kind) {
  const int place = PlaceOf(ports, name);
  if (place >= 0) return place;
  std::vector<std::string> known;
  known.reserve(ports.size());
  for (const ValueInfo& port : ports) known.push_back(Quote(port.name));
  Fail("the model has no {} named {}; its {}s are {}", kind, Quote(name), kind, Join(known));
}

std::vector<StateLink> LinksOf(const SessionParts& session, const State::Bindings& bindings) {
  std::vector<StateLink> links;
  std::set<std::string_view> bound;
  for (const auto& [input, output] : bindings) {
    if (!bound.insert(output).second) Fail("output {} is bound to two inputs", Quote(output));
    links.push_back({RequirePlace(session.outputs(), output, "output"),
                     RequirePlace(session.inputs(), input, "input")});
  }
  if (bindings.empty()) links = detail::FindLinks(session);
  if (links.empty()) {
    Fail(
        "the model has no \"past\" inputs with \"present\" outputs; say which output gives the "
        "next value of which input");
  }
  for (const StateLink& link : links) detail::CheckLink(session, link);
  return links;
}

}  // namespace

class State::Impl {
 public:
  Impl(const SessionParts& parts, const Bindings& bindings)
      : session(parts), runner(parts, LinksOf(parts, bindings)) {}

  const std::string& InputOf(size_t link) const {
    return session.inputs()[runner.links()[link].input].name;
  }

  size_t LinkOf(const std::string& input) const {
    std::vector<std::string> kept;
    for (size_t link = 0; link < runner.links().size(); ++link) {
      if (InputOf(link) == input) return link;
      kept.push_back(Quote(InputOf(link)));
    }
    Fail("the state keeps no input named {}; it keeps {}", Quote(input), Join(kept));
  }

  std::vector<Value> Run(const Feeds& feeds, std::vector<std::string> names,
                         const RunOptions& options) {
    // A first run that fails must not fix the sizes of the next.
    std::vector<size_t> started;
    try {
      for (size_t link = 0; link < runner.links().size(); ++link) {
        if (runner.held(link).defined()) continue;
        runner.Set(link, FirstValue(runner.links()[link], feeds));
        started.push_back(link);
      }
      if (names.empty()) names = UnboundOutputs();
      return RunStarted(feeds, names, options);
    } catch (const Error&) {
      for (const size_t link : started) runner.Clear(link);
      throw;
    }
  }

  SessionParts session;
  detail::StateRunner runner;

 private:
  bool IsBound(int output) const {
    return std::any_of(runner.links().begin(), runner.links().end(),
                       [&](const StateLink& link) { return link.output == output; });
  }

  std::vector<std::string> UnboundOutputs() const {
    std::vector<std::string> names;
    for (int output = 0; output < std::ssize(session.outputs()); ++output) {
      if (!IsBound(output)) names.push_back(session.outputs()[output].name);
    }
    return names;
  }

  // The size that the feeds give an axis of this name.
  std::optional<int64_t> SizeIn(const Feeds& feeds, const SymDim& dim) const {
    if (dim.is_constant()) return dim.constant();
    for (const auto& [name, value] : feeds) {
      const int input = PlaceOf(session.inputs(), name);
      if (input < 0) continue;
      const std::optional<SymShape>& shape = session.inputs()[input].info.shape;
      if (!shape || std::ssize(*shape) != value.tensor().rank()) continue;
      for (size_t axis = 0; axis < shape->size(); ++axis) {
        if ((*shape)[axis] == dim) return value.tensor().shape()[axis];
      }
    }
    return std::nullopt;
  }

  Tensor FirstValue(const StateLink& link, const Feeds& feeds) const {
    const ValueInfo& input = session.inputs()[link.input];
    const auto refuse = [&] {
      Fail("the first size of input {}, {}, does not follow from the feeds; set its value",
           Quote(input.name), input.info);
    };
    if (!input.info.shape) refuse();
    const std::optional<SymShape>& next = detail::InferredOutput(session, link.output).shape;
    const int growing = detail::GrowingAxis(session, link);
    Shape shape;
    for (int axis = 0; axis < std::ssize(*input.info.shape); ++axis) {
      std::optional<int64_t> size = axis == growing ? 0 : SizeIn(feeds, (*input.info.shape)[axis]);
      if (!size && next && axis < std::ssize(*next)) size = SizeIn(feeds, (*next)[axis]);
      if (!size) refuse();
      shape.push_back(size.value_or(0));
    }
    return Tensor::Zeros(input.info.dtype(), shape);
  }

  std::vector<Value> RunStarted(const Feeds& feeds, const std::vector<std::string>& names,
                                const RunOptions& options) {
    Feeds all = feeds;
    for (size_t link = 0; link < runner.links().size(); ++link) {
      const auto is_kept = [&](const auto& feed) { return feed.first == InputOf(link); };
      if (std::any_of(feeds.begin(), feeds.end(), is_kept))
        Fail("input {} is kept by the state; set it rather than feed it", Quote(InputOf(link)));
      // The checker reads only the type and the shape.
      const detail::HeldTensor& held = runner.held(link);
      all.emplace_back(InputOf(link),
                       Tensor::Wrap(held.seen().dtype(), held.shape(), held.seen().bytes()));
    }
    FeedChecker::Matched matched = session.checker().Match(all);
    const bool planned = matched.overridden.empty() &&
                         std::all_of(names.begin(), names.end(), [&](const std::string& name) {
                           return PlaceOf(session.outputs(), name) >= 0;
                         });
    if (planned && !matched.size_conflict.empty()) runner.StopSharingSymbols();
    std::vector<Value> outputs(session.outputs().size());
    const auto run = [&] { return runner.RunPlanned(matched.values, options, &outputs); };
    if (!planned || !WithContext([&] { return matched.size_conflict; }, run))
      return runner.RunCopying(feeds, names, options);

    std::vector<Value> results;
    for (const std::string& name : names) {
      const int output = PlaceOf(session.outputs(), name);
      for (size_t link = 0; link < runner.links().size(); ++link) {
        if (runner.links()[link].output == output) outputs[output] = runner.held(link).Get();
      }
      results.push_back(outputs[output]);
    }
    outputs.clear();
    detail::MakeExclusive(results);
    return results;
  }
};

State::State(const Session& session, const Bindings& bindings) {
  const SessionParts parts(session);
  parts.InModel([&] { impl_ = std::make_unique<Impl>(parts, bindings); });
}

State::State(State&& other) noexcept = default;
State& State::operator=(State&& other) noexcept = default;
State::~State() = default;

State::Bindings State::bindings() const {
  Bindings bindings;
  for (const StateLink& link : impl_->runner.links())
    bindings[impl_->session.inputs()[link.input].name] = impl_->session.outputs()[link.output].name;
  return bindings;
}

bool State::grows_in_place(const std::string& input) const {
  return impl_->runner.grows_in_place(impl_->LinkOf(input));
}

std::vector<Value> State::Run(const Feeds& feeds, const std::vector<std::string>& names,
                              const RunOptions& options) {
  std::vector<Value> results;
  impl_->session.AsRun(options,
                       [&](const RunOptions& own) { results = impl_->Run(feeds, names, own); });
  return results;
}

Tensor State::Get(const std::string& input) const {
  const detail::HeldTensor& held = impl_->runner.held(impl_->LinkOf(input));
  if (!held.defined()) Fail("input {} has no value before the first run", Quote(input));
  return held.Get();
}

void State::Set(const std::string& input, const Tensor& value) {
  const size_t link = impl_->LinkOf(input);
  impl_->session.checker().Check(impl_->runner.links()[link].input, value);
  impl_->runner.Set(link, value);
}

void State::Reset() {
  for (size_t link = 0; link < impl_->runner.links().size(); ++link) impl_->runner.Clear(link);
}

void State::Reserve(int64_t positions) {
  if (positions < 0) Fail("the number of positions is {}, but cannot be negative", positions);
  impl_->runner.Reserve(positions);
}

}  // namespace lampo
