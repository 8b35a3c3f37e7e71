#include "lampo/graph/functions.h"

#include <algorithm>
#include <vector>

#include "lampo/base/error.h"
#include "lampo/op/schema.h"
#include "lampo/proto/data_flow.h"
#include "lampo/proto/wire.h"

namespace lampo::detail {
namespace {

std::string_view SpelledOut(std::string_view domain) {
  return domain.empty() ? kOnnxDomain : domain;
}

// The copies of a large tensor all point at the same raw_data.
int64_t SharedBytes(const AttributeProto& attribute) {
  constexpr int64_t kLargestCopiedData = 4096;
  const auto size = static_cast<int64_t>(attribute.t->raw_data->size());
  return size > kLargestCopiedData ? size : 0;
}

int64_t BytesOfCopy(const FunctionProto& function) {
  // A value takes memory however short its name is, and gets the function's name in front of it.
  constexpr int64_t kBytesPerValue = 64;
  auto bytes = static_cast<int64_t>(ByteSize(function));
  ForEachNestedNode(function.node, [&](const NodeProto& node) {
    bytes += std::ssize(*function.name);
    bytes += std::ssize(node.output) * (kBytesPerValue + std::ssize(*function.name));
    for (const AttributeProto& attribute : node.attribute) bytes -= SharedBytes(attribute);
  });
  return bytes;
}

}  // namespace

int64_t ImportedVersion(const Repeated<OperatorSetIdProto>& imports, std::string_view domain) {
  int64_t version = 0;
  for (const OperatorSetIdProto& opset : imports) {
    if (SpelledOut(*opset.domain) != SpelledOut(domain)) continue;
    version = std::max(version, *opset.version);
  }
  return version;
}

FunctionTable::Key FunctionTable::KeyOf(std::string_view domain, std::string_view name,
                                        std::string_view overload) {
  return {name, SpelledOut(domain), overload};
}

FunctionTable::FunctionTable(const Repeated<FunctionProto>& functions) {
  for (const FunctionProto& function : functions) {
    functions_[KeyOf(*function.domain, *function.name, *function.overload)] = &function;
  }
}

const FunctionProto* FunctionTable::Find(const NodeProto& node) const {
  const auto found = functions_.find(KeyOf(*node.domain, *node.op_type, *node.overload));
  return found != functions_.end() ? found->second : nullptr;
}

bool FunctionTable::IsHidden(const FunctionProto& function) const {
  return functions_.at(KeyOf(*function.domain, *function.name, *function.overload)) != &function;
}

int64_t FunctionTable::ExpandedSize(const FunctionProto& function, const Exempt& exempt,
                                    int depth) {
  constexpr int64_t kBeingCounted = -1;
  if (depth > kDeepestNesting) {
    Fail(ErrorKind::kInvalidModel, "functions nest more than {} deep", kDeepestNesting);
  }
  const auto [known, added] = sizes_.emplace(&function, kBeingCounted);
  if (!added && known->second == kBeingCounted) {
    Fail(ErrorKind::kInvalidModel, "the function {} calls itself",
         Quote(OpKey(*function.domain, *function.name)));
  }
  if (!added) return known->second;
  return known->second = CountNodes(function.node, &function, exempt, depth + 1);
}

int64_t FunctionTable::ExpandedSize(const Repeated<NodeProto>& nodes, const Exempt& exempt) {
  return CountNodes(nodes, nullptr, exempt, /*depth=*/0);
}

int64_t FunctionTable::CountNodes(const Repeated<NodeProto>& nodes, const FunctionProto* caller,
                                  const Exempt& exempt, int depth) {
  int64_t count = 0;
  // Followed only after the walk, or the stack would hold the subgraphs of every caller at once.
  std::vector<const FunctionProto*> callees;
  ForEachNestedNode(nodes, [&](const NodeProto& node) {
    ++count;
    const FunctionProto* callee = Find(node);
    if (callee != nullptr && !(exempt && exempt(node, caller))) callees.push_back(callee);
  });
  for (const FunctionProto* callee : callees) count += ExpandedSize(*callee, exempt, depth);
  return std::min(count, kMostNodes + 1);
}

void FunctionTable::CountCopy(const FunctionProto& function) {
  const auto [known, first] = bytes_of_copy_.emplace(&function, 0);
  if (first) return;
  if (known->second == 0) known->second = BytesOfCopy(function);
  CountCopiedBytes(known->second);
}

void FunctionTable::CountCopy(const AttributeProto& argument) {
  CountCopiedBytes(static_cast<int64_t>(ByteSize(argument)) - SharedBytes(argument));
}

void FunctionTable::CountCopiedBytes(int64_t bytes) {
  if ((copied_bytes_ += bytes) <= kMostInlinedBytes) return;
  Fail(ErrorKind::kInvalidModel, "inlining the model's functions would copy more than {}",
       FormatBytes(kMostInlinedBytes));
}

void CheckNodeCount(int64_t count) {
  if (count <= kMostNodes) return;
  Fail(ErrorKind::kInvalidModel,
       "the model has more than {} nodes, counting those of each call of a function", kMostNodes);
}

void CheckCallArity(const FunctionProto& function, size_t inputs, size_t outputs) {
  if (inputs <= function.input.size() && outputs <= function.output.size()) return;
  Fail(ErrorKind::kInvalidModel,
       "the function {} has {} inputs and {} outputs, but is called with {} and {}",
       Quote(OpKey(*function.domain, *function.name)), function.input.size(),
       function.output.size(), inputs, outputs);
}

Attributes ShareAttributes(const Repeated<AttributeProto>& list) {
  Attributes shared;
  shared.reserve(list.size());
  for (const std::shared_ptr<Message>& slot : list.slots()) {
    shared.push_back(std::static_pointer_cast<const AttributeProto>(slot));
  }
  return shared;
}

std::shared_ptr<const AttributeProto> ResolveReference(const AttributeProto& reference,
                                                       const Attributes& arguments) {
  for (const auto& argument : arguments) {
    if (*argument->name != *reference.ref_attr_name) continue;
    auto renamed = std::make_shared<AttributeProto>(*argument);
    renamed->name = *reference.name;
    return renamed;
  }
  return nullptr;
}

}  // namespace lampo::detail
