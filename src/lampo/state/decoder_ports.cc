#include "lampo/state/decoder_ports.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "lampo/base/error.h"
#include "lampo/state/links.h"

namespace lampo::detail {
namespace {

using Role = DecoderPorts::Role;

struct Convention {
  std::string_view name;
  Role role;
  int rank;  // unless the model declares another
};

constexpr Convention kConventions[] = {
    {"input_ids", Role::kTokens, 2},         {"attention_mask", Role::kMask, 2},
    {"position_ids", Role::kPositions, 2},   {"cache_position", Role::kPositions, 1},
    {"use_cache_branch", Role::kHasPast, 1}, {"num_logits_to_keep", Role::kOne, 0},
    {"logits_to_keep", Role::kOne, 0}};

template <typename... Args>
[[noreturn]] void NotADecoder(FormatString<Args...> format, const Args&... args) {
  Fail("the model is not a decoder that can generate: {}", Format<Args...>(format, args...));
}

DecoderPorts::Fed RoleOf(const ValueInfo& port, int input, bool is_only_one) {
  const auto* convention = std::find_if(std::begin(kConventions), std::end(kConventions),
                                        [&](const auto& each) { return each.name == port.name; });
  if (convention == std::end(kConventions)) {
    if (!is_only_one) {
      NotADecoder("it needs the input {}, which is none of the usual ones; run it with a State",
                  Quote(port.name));
    }
    convention = kConventions;
  }
  const Role role = convention->role;
  const int rank = port.info.shape ? static_cast<int>(port.info.shape->size()) : convention->rank;
  const DataType dtype = port.info.dtype();
  const bool counts = dtype == kInt64 || dtype == kInt32;
  const bool flags = role == Role::kMask || role == Role::kHasPast;
  const bool scalar = role == Role::kHasPast || role == Role::kOne;
  if (!port.info.type.is_tensor() || !(counts || (flags && (dtype == kBool || IsFloat(dtype)))) ||
      (scalar ? rank > 1 : rank < 1 || rank > 2)) {
    NotADecoder("its input {} is {}", Quote(port.name), port.info);
  }
  return {input, role, rank};
}

// The output that is named so, or else the first that is no cache.
int LogitsOf(const SessionParts& session, const std::vector<StateLink>& caches) {
  int logits = -1;
  for (int output = 0; output < std::ssize(session.outputs()); ++output) {
    const auto keeps = [&](const StateLink& link) { return link.output == output; };
    if (std::any_of(caches.begin(), caches.end(), keeps)) continue;
    if (logits < 0 || session.outputs()[output].name == "logits") logits = output;
  }
  if (logits < 0) NotADecoder("it has no output of logits");
  const ValueInfo& port = session.outputs()[logits];
  if (!port.info.type.is_tensor() || !IsFloat(port.info.dtype()) ||
      (port.info.shape && (port.info.shape->empty() || port.info.shape->size() > 3)) ||
      port.name.find("hidden_state") != std::string::npos) {
    NotADecoder("its output {}, {}, is not logits", Quote(port.name), port.info);
  }
  return logits;
}

// The sizes for one sequence: `length` along the axis, and elsewhere 1 where the model leaves a
// choice. What the model fixes stays, so that a run reports any mismatch.
SymShape ForOneSequence(SymShape shape, int axis, const SymDim& length) {
  for (int each = 0; each < std::ssize(shape); ++each) {
    if (!shape[each].is_constant()) shape[each] = each == axis ? length : SymDim(1);
  }
  return shape;
}

}  // namespace

DecoderPorts::DecoderPorts(const SessionParts& session) : links(FindLinks(session)) {
  if (links.empty()) NotADecoder(R"(it has no "past" inputs with "present" outputs)");
  const std::vector<ValueInfo>& inputs = session.inputs();
  for (const StateLink& link : links) {
    CheckLink(session, link);
    const int axis = GrowingAxis(session, link);
    const ValueInfo& port = inputs[link.input];
    if (axis < 0) NotADecoder("its input {}, {}, does not grow", Quote(port.name), port.info);
    SymShape shape = port.info.shape.value();
    const std::optional<SymShape>& next = InferredOutput(session, link.output).shape;
    for (size_t each = 0; next && next->size() == shape.size() && each < shape.size(); ++each) {
      if ((*next)[each].is_constant()) shape[each] = (*next)[each];
    }
    empty_shapes.push_back(ToShape(ForOneSequence(shape, axis, 0)).value());
    form.input_shapes.emplace_back(link.input, ForOneSequence(shape, axis, SymDim::Symbol("past")));
  }

  for (int input = 0; input < std::ssize(inputs); ++input) {
    const auto keeps = [&](const StateLink& link) { return link.input == input; };
    if (std::any_of(links.begin(), links.end(), keeps)) continue;
    const Fed& each =
        fed.emplace_back(RoleOf(inputs[input], input, inputs.size() == links.size() + 1));
    const SymShape shape = inputs[input].info.shape.value_or(UnknownShape(each.rank));
    if (each.role == Role::kHasPast) form.true_input = input;
    if (each.role == Role::kTokens) one_at_a_time = shape.back() == 1;
    const bool scalar = each.role == Role::kHasPast || each.role == Role::kOne;
    const SymDim length = SymDim::Symbol(each.role == Role::kMask ? "all" : "new");
    form.input_shapes.emplace_back(input,
                                   ForOneSequence(shape, scalar ? -1 : each.rank - 1, length));
  }
  if (std::none_of(fed.begin(), fed.end(), [](const Fed& f) { return f.role == Role::kTokens; }))
    NotADecoder("it has no input \"input_ids\"");

  const int logits = LogitsOf(session, links);
  links.push_back({logits});
  if (const std::optional<SymShape>& shape = session.outputs()[logits].info.shape) {
    if (shape->back().is_constant()) vocabulary = shape->back().constant();
    if (shape->size() == 3 && (*shape)[1] != 1) form.last_position = logits;
  }
}

}  // namespace lampo::detail
