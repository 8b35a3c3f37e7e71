// The rules by which a node calls one of a model's own functions.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "lampo/op/attr_visitor.h"
#include "lampo/proto/messages.h"

namespace lampo::detail {

/// Far above any real model. They stop a few lines of nested calls from expanding without end.
inline constexpr int kDeepestNesting = 100;
inline constexpr int64_t kMostNodes = 2'000'000;
inline constexpr int64_t kMostInlinedBytes = int64_t{256} << 20;

/// Throws kInvalidModel past kMostNodes.
void CheckNodeCount(int64_t count);

/// The version of `domain` in a list of imports, or 0. "" and "ai.onnx" are one domain.
int64_t ImportedVersion(const Repeated<OperatorSetIdProto>& imports, std::string_view domain);

/// Finds functions by the nodes that call them. The list must outlive it.
class FunctionTable {
 public:
  explicit FunctionTable(const Repeated<FunctionProto>& functions);

  /// The last function with the node's domain, type and overload, or null.
  const FunctionProto* Find(const NodeProto& node) const;
  /// Whether a later function has the same domain, name and overload.
  bool IsHidden(const FunctionProto& function) const;

  /// Says whether a node in `caller`, which is null for the main graph, is left as a node although
  /// a function has its name.
  using Exempt = std::function<bool(const NodeProto& node, const FunctionProto* caller)>;

  /// How many nodes there are in the list, its subgraphs and each call, the calls included, without
  /// inlining anything. It stops counting just past kMostNodes. Throws kInvalidModel if a function
  /// calls itself, even through others, or if they nest too deep.
  int64_t ExpandedSize(const Repeated<NodeProto>& nodes, const Exempt& exempt = nullptr);
  int64_t ExpandedSize(const FunctionProto& function, const Exempt& exempt = nullptr,
                       int depth = 0);

  /// Counts what inlining copies: the names and attributes of each call of a function but its
  /// first, and each attribute that is passed on. Throws kInvalidModel past kMostInlinedBytes.
  void CountCopy(const FunctionProto& function);
  void CountCopy(const AttributeProto& argument);

 private:
  int64_t CountNodes(const Repeated<NodeProto>& nodes, const FunctionProto* caller,
                     const Exempt& exempt, int depth);
  void CountCopiedBytes(int64_t bytes);

  using Key = std::tuple<std::string_view, std::string_view, std::string_view>;
  static Key KeyOf(std::string_view domain, std::string_view name, std::string_view overload);

  std::map<Key, const FunctionProto*> functions_;
  std::map<const FunctionProto*, int64_t> sizes_;
  std::map<const FunctionProto*, int64_t> bytes_of_copy_;
  int64_t copied_bytes_ = 0;
};

/// Throws kInvalidModel if a call has more inputs or outputs than the function.
void CheckCallArity(const FunctionProto& function, size_t inputs, size_t outputs);

/// The messages in the list, shared and not copied.
Attributes ShareAttributes(const Repeated<AttributeProto>& list);

/// What an attribute that refers to one of its function's stands for: the first of `arguments`
/// with that name, under the attribute's own name. Null if there is none.
std::shared_ptr<const AttributeProto> ResolveReference(const AttributeProto& reference,
                                                       const Attributes& arguments);

}  // namespace lampo::detail
