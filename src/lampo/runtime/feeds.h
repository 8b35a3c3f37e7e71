// Matches a caller's values to a model's inputs, and says exactly what is wrong with them.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lampo/graph/graph.h"
#include "lampo/runtime/session.h"

namespace lampo {

class FeedChecker {
 public:
  /// The graph must outlive the checker.
  explicit FeedChecker(const Graph& graph);

  struct Matched {
    /// For each of the graph's inputs, then for each overridden one.
    std::vector<Value> values;
    /// Places in Graph::defaulted_inputs, ascending.
    std::vector<int> overridden;
    /// If two axes share a name but not a size, a sentence that says so. Many models name axes
    /// carelessly, so that alone is no error.
    std::string size_conflict;
  };

  /// Throws for an input that is missing, unknown, repeated, mistyped or misshapen.
  Matched Match(const Feeds& feeds) const;
  /// Throws if the value is mistyped or misshapen for the graph's input at this place.
  void Check(int input, const Value& value) const;

 private:
  const Port& PortAt(int index) const;
  std::string FindSizeConflict(const Matched& matched) const;

  const Graph& graph_;
  std::unordered_map<std::string_view, int> index_of_;
};

}  // namespace lampo
