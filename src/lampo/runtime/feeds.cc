#include "lampo/runtime/feeds.h"

#include <algorithm>
#include <utility>

#include "lampo/base/error.h"

namespace lampo {
namespace {

std::string ListNames(const std::vector<Port>& ports) {
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const Port& port : ports) names.push_back(Quote(port.name));
  return names.empty() ? "none" : Join(names);
}

Value CheckFeed(const Port& port, const Value& given) {
  const SymTensor& declared = port.declared;
  if (declared.type.is_optional() && given.type() == declared.type.item()) {
    return Value::Container(declared.type, {given});
  }
  if (!given.defined() || (declared.type.known() && given.type() != declared.type)) {
    Fail("input {} is {}, but the model takes {}", Quote(port.name), given.type(), declared.type);
  }
  if (!given.is_tensor()) return given;
  const Tensor& tensor = given.tensor();
  if (tensor.bytes() == nullptr && tensor.size() > 0)
    Fail("input {} has no data", Quote(port.name));
  if (declared.shape) {
    const SymShape& wanted = *declared.shape;
    const auto fail = [&](const std::string& reason) {
      Fail("input {} has the shape {}, but the model takes {}: {}", Quote(port.name),
           tensor.shape(), wanted, reason);
    };
    if (wanted.size() != tensor.shape().size()) {
      fail(Format("its rank is {}, not {}", tensor.rank(), wanted.size()));
    }
    for (int axis = 0; axis < tensor.rank(); ++axis) {
      if (wanted[axis].is_constant() && wanted[axis] != tensor.dim(axis)) {
        fail(Format("axis {} is {}, not {}", axis, tensor.dim(axis), wanted[axis]));
      }
    }
  }
  return tensor.Aligned();
}

}  // namespace

FeedChecker::FeedChecker(const Graph& graph) : graph_(graph) {
  const auto count = static_cast<int>(graph.inputs.size() + graph.defaulted_inputs.size());
  for (int index = 0; index < count; ++index) index_of_.emplace(PortAt(index).name, index);
}

const Port& FeedChecker::PortAt(int index) const {
  const auto required = static_cast<int>(graph_.inputs.size());
  return index < required ? graph_.inputs[index] : graph_.defaulted_inputs[index - required];
}

void FeedChecker::Check(int input, const Value& value) const { CheckFeed(PortAt(input), value); }

FeedChecker::Matched FeedChecker::Match(const Feeds& feeds) const {
  const auto required = static_cast<int>(graph_.inputs.size());
  Matched matched{std::vector<Value>(required)};
  for (const auto& [name, value] : feeds) {
    const auto found = index_of_.find(name);
    if (found == index_of_.end()) {
      Fail("unknown input {}; the model's inputs are {}", Quote(name), ListNames(graph_.inputs));
    }
    int place = found->second;
    if (place >= required) {
      std::vector<int>& overridden = matched.overridden;
      const auto after = std::lower_bound(overridden.begin(), overridden.end(), place - required);
      const bool repeated = after != overridden.end() && *after == place - required;
      place = required + static_cast<int>(after - overridden.begin());
      if (!repeated) {
        overridden.insert(after, found->second - required);
        matched.values.emplace(matched.values.begin() + place);
      }
    }
    if (matched.values[place].defined()) Fail("input {} is given twice", Quote(name));
    matched.values[place] = CheckFeed(PortAt(found->second), value);
  }

  std::vector<std::string> missing;
  for (int i = 0; i < required; ++i) {
    if (matched.values[i].defined()) continue;
    const Port& port = graph_.inputs[i];
    if (port.declared.type.is_optional()) {
      matched.values[i] = Value::Container(port.declared.type, {});
    } else {
      missing.push_back(Format("{} ({})", Quote(port.name), port.declared));
    }
  }
  if (!missing.empty()) Fail("missing input{} {}", missing.size() == 1 ? "" : "s", Join(missing));
  matched.size_conflict = FindSizeConflict(matched);
  return matched;
}

std::string FeedChecker::FindSizeConflict(const Matched& matched) const {
  struct Use {
    const SymDim* symbol = nullptr;
    int64_t size = 0;
    const Port* port = nullptr;
  };
  SmallVector<Use, 8> uses;
  const size_t required = graph_.inputs.size();
  for (size_t i = 0; i < matched.values.size(); ++i) {
    const Port& port =
        i < required ? graph_.inputs[i] : graph_.defaulted_inputs[matched.overridden[i - required]];
    if (!port.declared.shape || !matched.values[i].is_tensor()) continue;
    for (size_t axis = 0; axis < port.declared.shape->size(); ++axis) {
      const Use use{&(*port.declared.shape)[axis], matched.values[i].tensor().shape()[axis], &port};
      if (use.symbol->is_constant()) continue;
      const Use* first = std::find_if(
          uses.begin(), uses.end(), [&](const Use& other) { return *other.symbol == *use.symbol; });
      if (first == uses.end()) {
        uses.push_back(use);
      } else if (first->size != use.size) {
        return Format("{} is {} in input {} but {} in input {}", Quote(ToString(*use.symbol)),
                      first->size, Quote(first->port->name), use.size, Quote(port.name));
      }
    }
  }
  return "";
}

}  // namespace lampo
