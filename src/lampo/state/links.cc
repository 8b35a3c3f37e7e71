#include "lampo/state/links.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "lampo/base/error.h"

namespace lampo::detail {
namespace {

// "past_key_values.0.key" and "present.0.key" both give ".0.key".
std::optional<std::string> NameWithout(std::string name, std::string_view word) {
  const size_t at = name.find(word);
  if (at == std::string::npos) return std::nullopt;
  constexpr std::string_view kSuffix = "_key_values";
  const bool suffixed = std::string_view(name).substr(at + word.size()).starts_with(kSuffix);
  return name.erase(at, word.size() + (suffixed ? kSuffix.size() : 0));
}

}  // namespace

std::vector<StateLink> FindLinks(const SessionParts& session) {
  std::vector<StateLink> links;
  const auto add = [&](int output, int input) {
    const auto taken = [&](const StateLink& link) {
      return link.input == input || link.output == output;
    };
    if (std::none_of(links.begin(), links.end(), taken)) links.push_back({output, input});
  };
  for (int input = 0; input < std::ssize(session.inputs()); ++input) {
    const auto rest = NameWithout(session.inputs()[input].name, "past");
    for (int output = 0; rest && output < std::ssize(session.outputs()); ++output) {
      if (NameWithout(session.outputs()[output].name, "present") == rest) add(output, input);
    }
  }
  for (const FoundCache& cache : FindCaches(session.usual())) {
    // Tokens or a mask that a model joins to others are no cache.
    if (IsFloat(session.inputs()[cache.input].info.dtype())) add(cache.output, cache.input);
  }
  return links;
}

void CheckLink(const SessionParts& session, const StateLink& link) {
  const ValueInfo& input = session.inputs()[link.input];
  const ValueInfo& output = session.outputs()[link.output];
  if (!input.info.type.is_tensor() || input.info.dtype() == kString || !input.info.type.known()) {
    Fail(ErrorKind::kUnsupported, "state must be tensors of numbers, but input {} is {}",
         Quote(input.name), input.info);
  }
  const bool ranks_differ = input.info.shape && output.info.shape &&
                            input.info.shape->size() != output.info.shape->size();
  if (ranks_differ || output.info.type != input.info.type) {
    Fail("output {} is {}, which cannot be input {}, {}", Quote(output.name), output.info,
         Quote(input.name), input.info);
  }
}

const SymTensor& InferredOutput(const SessionParts& session, int output) {
  const Program* program = session.usual().planned();
  if (program == nullptr) return session.outputs()[output].info;
  return program->graph().value(program->graph().outputs()[output].value).info;
}

int GrowingAxis(const SessionParts& session, const StateLink& link) {
  const std::optional<SymShape>& before = session.inputs()[link.input].info.shape;
  if (!before) return -1;
  const std::optional<SymShape>& inferred = InferredOutput(session, link.output).shape;
  const std::optional<SymShape>& after =
      inferred ? inferred : session.outputs()[link.output].info.shape;
  for (auto axis = static_cast<int>(before->size()); axis-- > 0;) {
    if ((*before)[axis].is_constant()) continue;
    if (!after || after->size() != before->size()) return axis;
    const SymDim& next = (*after)[axis];
    const bool same = next == (*before)[axis] || next.is_constant() ||
                      (inferred && next.is_symbol() && next.is_known());
    if (!same) return axis;
  }
  return -1;
}

}  // namespace lampo::detail
