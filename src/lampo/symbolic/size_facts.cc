#include "lampo/symbolic/size_facts.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/symbolic/dim_text.h"
#include "lampo/symbolic/expr.h"
#include "lampo/symbolic/polynomial.h"

namespace lampo {
namespace {

// A symbol at the end of a longer chain of equalities is left as it is, which is still true.
constexpr int kLongestChain = 100;
// Limits that only keep a size within a 32-bit number are not worth knowing.
constexpr int64_t kLargestUsefulBound = int64_t{1} << 30;
constexpr int kMostNarrowingSteps = 64;
// A condition that no size meets can move a range a little further each time that it is learned.
constexpr int kMostNarrowings = 128;
constexpr size_t kMostNarrowedSymbols = 8;

const std::string& NameOf(const SymDim& symbol) { return symbol.expr()->name; }

int64_t ConstantTerm(const SymDim& dim) {
  if (dim.is_constant()) return dim.constant();
  return detail::IsKind(dim, detail::ExprKind::kSum) ? dim.expr()->constant : 0;
}

// Whether the condition fails whenever the symbol lies in `range`.
bool Excludes(const Condition& condition, const SymDim& symbol, Interval range) {
  const SymDim narrowed = SymDim::Symbol(NameOf(symbol), range);
  const auto put = [&](const SymDim& other) { return other == symbol ? narrowed : other; };
  try {
    return Decide({condition.relation, condition.a.Substitute(put), condition.b.Substitute(put)}) ==
           false;
  } catch (const Error&) {
    return false;
  }
}

// An expression that is zero wherever `zero` is, less the factors that never are.
SymDim WithoutCommonFactors(const SymDim& zero) {
  detail::Term common = detail::CommonFactor(detail::Expand(zero));
  std::erase_if(common.factors, [](const SymDim& factor) { return factor.range().Contains(0); });
  return detail::DivideExactly(zero, detail::Collect({common})).value_or(zero);
}

}  // namespace

SymDim SizeFacts::Declare(const std::string& name, Origin origin, Interval range) {
  if (!Has(name)) {
    const size_t order = symbols_.size();
    return symbols_.emplace(name, Entry{SymDim::Symbol(name, range), origin, order})
        .first->second.value;
  }
  const SymDim value = Current(symbols_.at(name).value);
  if (range.low > range.high || !value.range().Overlaps(range)) {
    Fail("{} cannot be from {} to {}, and also from {} to {}", name, range.low, range.high,
         value.range().low, value.range().high);
  }
  if (range.low > value.range().low) Learn(AtLeast(value, range.low));
  if (range.high < value.range().high) Learn(AtMost(value, range.high));
  return Current(value);
}

bool SizeFacts::FollowsFromInputs(const SymDim& dim) const {
  if (!dim.is_known()) return false;
  const std::vector<SymDim> symbols = SymbolsOf(dim);
  return std::all_of(symbols.begin(), symbols.end(), [&](const SymDim& symbol) {
    const auto found = symbols_.find(NameOf(symbol));
    return found != symbols_.end() && found->second.origin == Origin::kInput;
  });
}

SymDim SizeFacts::Current(const SymDim& dim, int depth) const {
  return dim.Substitute([&](const SymDim& symbol) {
    const auto found = symbols_.find(NameOf(symbol));
    if (found == symbols_.end() || depth == kLongestChain) return symbol;
    const SymDim& value = found->second.value;
    return value.is_symbol() && NameOf(value) == NameOf(symbol) ? value : Current(value, depth + 1);
  });
}

void SizeFacts::Learn(const Condition& condition) {
  if (!learned_.insert(condition).second) return;
  try {
    Draw({condition.relation, Current(condition.a), Current(condition.b)});
  } catch (const Error&) {
    // The arithmetic overflowed or divided by zero, from which nothing follows.
  }
}

void SizeFacts::Draw(const Condition& condition) {
  if (!condition.is_known() || Decide(condition)) return;
  const SymDim gap = condition.b - condition.a;
  if (condition.relation == Relation::kEqual && Eliminate(WithoutCommonFactors(gap))) return;
  if (condition.relation == Relation::kAtMost) {
    const int64_t least = (0 - SymDim(ConstantTerm(gap))).constant();
    int64_t& known = least_.emplace(gap + least, least).first->second;
    known = std::max(known, least);
  }
  std::vector<SymDim> symbols = SymbolsOf(condition.a);
  for (SymDim& symbol : SymbolsOf(condition.b)) {
    if (std::find(symbols.begin(), symbols.end(), symbol) == symbols.end()) {
      symbols.push_back(std::move(symbol));
    }
  }
  if (symbols.size() > kMostNarrowedSymbols) return;
  for (const SymDim& symbol : symbols) Narrow(condition, symbol);
}

// Solves for a symbol that stands alone in one term.
bool SizeFacts::Eliminate(const SymDim& zero) {
  SymDim best;
  SymDim best_value;
  std::tuple<Origin, bool, size_t> best_rank;
  for (const detail::Term& term : detail::Expand(zero)) {
    if (term.factors.size() != 1 || !term.factors[0].is_symbol()) continue;
    if (term.coefficient != 1 && term.coefficient != -1) continue;
    const SymDim& symbol = term.factors[0];
    const auto entry = symbols_.find(NameOf(symbol));
    if (entry == symbols_.end() || entry->second.value != symbol) continue;
    const SymDim value = symbol - zero * term.coefficient;
    const std::vector<SymDim> others = SymbolsOf(value);
    if (!value.is_known() || std::find(others.begin(), others.end(), symbol) != others.end()) {
      continue;
    }
    if (entry->second.origin == Origin::kInput && !FollowsFromInputs(value)) continue;
    // "total is past+seq" keeps more than "past is total-seq", which hides that it is a size.
    const std::tuple rank(entry->second.origin, value.range().low >= 0, entry->second.order);
    if (!best.is_constant() && rank < best_rank) continue;
    best = symbol;
    best_value = value;
    best_rank = rank;
  }
  if (best.is_constant()) return false;
  symbols_.at(NameOf(best)).value = best_value;
  ++revision_;
  Learn(AtLeast(best_value, best.range().low));
  Learn(AtMost(best_value, best.range().high));
  return true;
}

// Cuts off the ends of the symbol's range where the condition cannot hold. One value always stays,
// so that a condition which none meets is reported by its node.
void SizeFacts::Narrow(const Condition& condition, const SymDim& symbol) {
  const auto entry = symbols_.find(NameOf(symbol));
  if (entry == symbols_.end() || entry->second.value != symbol) return;
  if (entry->second.narrowings == kMostNarrowings) return;
  Interval range = symbol.range();
  if (range.low < 0 || range.low > kLargestUsefulBound) return;
  int64_t step = 1;
  for (int i = 0; i < kMostNarrowingSteps && step > 0 && range.low < kLargestUsefulBound; ++i) {
    const int64_t last = range.low + step - 1;
    if (last < range.high && Excludes(condition, symbol, {range.low, last})) {
      range.low += step;
      step *= 2;
    } else {
      step /= 2;
    }
  }
  int64_t excluded = std::min(range.high, kLargestUsefulBound);
  if (excluded > range.low && Excludes(condition, symbol, {excluded, range.high})) {
    for (int64_t kept = range.low; kept + 1 < excluded;) {
      const int64_t middle = kept + (excluded - kept) / 2;
      (Excludes(condition, symbol, {middle, range.high}) ? excluded : kept) = middle;
    }
    range.high = excluded - 1;
  }
  if (range == symbol.range()) return;
  entry->second.value = SymDim::Symbol(NameOf(symbol), range);
  ++entry->second.narrowings;
  ++revision_;
}

bool SizeFacts::Proves(const Condition& condition) const {
  if (learned_.contains(condition)) return true;
  if (condition.relation != Relation::kAtMost) return false;
  try {
    const SymDim gap = condition.b - condition.a;
    const auto found = least_.find(gap - ConstantTerm(gap));
    return found != least_.end() && (SymDim(found->second) + ConstantTerm(gap)).constant() >= 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace lampo
