// What the conditions that a model imposes tell about its symbols.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "lampo/symbolic/condition.h"

namespace lampo {

/// Narrows the ranges of symbols, and expresses some through others. A symbol goes by its name.
class SizeFacts {
 public:
  /// Of two equal symbols the one with the earlier origin stays, or else the one declared first.
  enum class Origin : uint8_t { kInput, kNamedData, kData };

  /// What is known of this symbol, which is added if it is new and then narrowed to `range`.
  /// Throws if that leaves it no value.
  SymDim Declare(const std::string& name, Origin origin, Interval range = Interval::AtLeast(0));
  bool Has(const std::string& name) const { return symbols_.contains(name); }
  /// Whether the sizes of the model's inputs decide `dim`.
  bool FollowsFromInputs(const SymDim& dim) const;

  /// Takes it that `condition`, which must be known, holds.
  void Learn(const Condition& condition);
  /// Goes up whenever Current may give something new.
  int revision() const { return revision_; }

  /// `dim` with all that is known of its symbols put in.
  SymDim Current(const SymDim& dim) const { return Current(dim, 0); }
  /// Whether `condition` follows from one that was learned.
  bool Proves(const Condition& condition) const;

 private:
  struct Entry {
    SymDim value;  // the symbol itself with its range, or what it equals
    Origin origin;
    size_t order;
    int narrowings = 0;
  };
  struct ConditionHash {
    size_t operator()(const Condition& c) const { return c.a.Hash() * 31 + c.b.Hash(); }
  };

  SymDim Current(const SymDim& dim, int depth) const;
  void Draw(const Condition& condition);
  bool Eliminate(const SymDim& zero);
  void Narrow(const Condition& condition, const SymDim& symbol);

  std::unordered_map<std::string, Entry> symbols_;
  std::unordered_set<Condition, ConditionHash> learned_;
  // The least value of expressions that have no constant term.
  std::unordered_map<SymDim, int64_t, SymDimHash> least_;
  int revision_ = 0;
};

}  // namespace lampo
