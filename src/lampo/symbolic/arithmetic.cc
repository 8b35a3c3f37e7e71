// The operations on SymDim, each with the rules that simplify its result.

#include <algorithm>
#include <numeric>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/symbolic/condition.h"
#include "lampo/symbolic/expr.h"
#include "lampo/symbolic/polynomial.h"
#include "lampo/symbolic/sym_dim.h"

namespace lampo {
namespace {

using detail::Collect;
using detail::Expand;
using detail::Expr;
using detail::ExprKind;
using detail::IsKind;
using detail::Polynomial;
using detail::Term;

bool BothConstant(const SymDim& a, const SymDim& b) { return a.is_constant() && b.is_constant(); }

// Whether `part` is `whole`, or is among the operands of its nested operations of this kind.
bool Absorbs(ExprKind kind, const SymDim& whole, const SymDim& part) {
  if (whole == part) return true;
  if (IsKind(part, kind)) {
    const auto& parts = part.expr()->operands;
    return Absorbs(kind, whole, parts[0]) && Absorbs(kind, whole, parts[1]);
  }
  if (!IsKind(whole, kind)) return false;
  const auto& operands = whole.expr()->operands;
  return Absorbs(kind, operands[0], part) || Absorbs(kind, operands[1], part);
}

// For operations that are commutative, associative and idempotent.
SymDim Combine(ExprKind kind, const SymDim& a, const SymDim& b) {
  if (Absorbs(kind, a, b)) return a;
  if (Absorbs(kind, b, a)) return b;
  return detail::CompareDims(a, b) < 0 ? Expr::Intern({kind, {a, b}})
                                       : Expr::Intern({kind, {b, a}});
}

// Writes a as divisor * whole + rest, where `rest` has no term that is a multiple of the divisor
// and its constant lies in [0, divisor).
struct Division {
  SymDim whole;
  SymDim rest;
};

Division SplitMultiples(const SymDim& a, int64_t divisor) {
  Polynomial whole;
  Polynomial rest;
  for (const Term& term : Expand(a)) {
    const int64_t remainder = CheckedFloorMod(term.coefficient, divisor);
    if (remainder == 0 || term.factors.empty()) {
      whole.push_back({CheckedFloorDiv(term.coefficient, divisor), term.factors});
      rest.push_back({remainder, term.factors});
    } else {
      rest.push_back(term);
    }
  }
  return {Collect(std::move(whole)), Collect(std::move(rest))};
}

// The x of a term that is a number times x % modulus, or null.
const SymDim* RemainderOf(const Term& term, const SymDim& modulus) {
  if (term.factors.size() != 1 || !IsKind(term.factors[0], ExprKind::kMod)) return nullptr;
  const auto& operands = term.factors[0].expr()->operands;
  return operands[1] == modulus ? &operands[0] : nullptr;
}

// Writes x + (-x)%m, which pads x to a multiple of m, as m times a quotient. What is then divided
// by m comes out exactly.
SymDim WithPaddingAsProduct(const SymDim& sum) {
  if (!IsKind(sum, ExprKind::kSum)) return sum;
  for (size_t i = 0; i < sum.expr()->operands.size(); ++i) {
    const SymDim& padding = sum.expr()->operands[i];
    if (sum.expr()->coefficients[i] != 1 || !IsKind(padding, ExprKind::kMod)) continue;
    const SymDim& modulus = padding.expr()->operands[1];
    if (!modulus.is_constant() || modulus.constant() <= 0) continue;
    Polynomial others = Expand(sum);
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    const SymDim size = Collect(others);
    for (Term& term : Expand(padding.expr()->operands[0])) others.push_back(std::move(term));
    const SymDim extra = SplitMultiples(Collect(std::move(others)), modulus.constant()).rest;
    if (extra.is_constant()) return modulus * CeilDiv(size - extra, modulus) + extra;
  }
  return sum;
}

SymDim FloorDivByPositive(const SymDim& a, int64_t divisor) {
  const Division parts = SplitMultiples(a, divisor);
  if (parts.rest.is_constant())
    return parts.whole + CheckedFloorDiv(parts.rest.constant(), divisor);

  int64_t common = divisor;
  for (const Term& term : Expand(parts.rest)) {
    if (term.factors.empty()) continue;
    common = std::gcd(common, term.coefficient % divisor);
    // (x//m + y)//n is (x + m*y)//(m*n), which keeps a chain of strided layers one level deep.
    const SymDim& inner = term.factors[0];
    if (term.coefficient != 1 || term.factors.size() != 1 || !IsKind(inner, ExprKind::kFloorDiv)) {
      continue;
    }
    const SymDim& m = inner.expr()->operands[1];
    constexpr int64_t kSafeFactor = int64_t{1} << 20;
    if (m.is_constant() && m.constant() > 0 && m.constant() < kSafeFactor &&
        divisor < kSafeFactor) {
      return parts.whole +
             FloorDiv(inner.expr()->operands[0] + m * (parts.rest - inner), m * divisor);
    }
  }
  // (g*x + k)//(g*n) is (x + k//g)//n.
  if (common > 1) {
    return parts.whole + FloorDiv(SplitMultiples(parts.rest, common).whole, divisor / common);
  }
  return parts.whole + Expr::Intern({ExprKind::kFloorDiv, {parts.rest, divisor}});
}

// Whether `capped` is min(size, c) for a c above 1, as when a table is sliced to a length. It is 1
// only if `size` is, so broadcasting the two can only give `size`.
bool IsCapOf(const SymDim& capped, const SymDim& size) {
  if (!IsKind(capped, ExprKind::kMin)) return false;
  const auto& operands = capped.expr()->operands;
  return (operands[0] == size && operands[1].range().low > 1) ||
         (operands[1] == size && operands[0].range().low > 1);
}

}  // namespace

SymDim operator+(const SymDim& a, const SymDim& b) {
  if (BothConstant(a, b)) return CheckedAdd(a.constant(), b.constant());
  if (a == 0 || b == 0) return a == 0 ? b : a;
  Polynomial terms = Expand(a);
  for (Term& term : Expand(b)) terms.push_back(std::move(term));
  return WithPaddingAsProduct(Collect(std::move(terms)));
}

SymDim operator-(const SymDim& a, const SymDim& b) {
  if (BothConstant(a, b)) return CheckedSub(a.constant(), b.constant());
  return a + b * -1;
}

SymDim operator-(const SymDim& a) { return 0 - a; }

SymDim operator*(const SymDim& a, const SymDim& b) {
  if (BothConstant(a, b)) return CheckedMul(a.constant(), b.constant());
  if (a == 1 || b == 1) return a == 1 ? b : a;
  const Polynomial left = Expand(a);
  const Polynomial right = Expand(b);
  // The result would be given up anyway, but only after each term had been made.
  if (left.size() * right.size() > detail::kLargestTree) {
    return SymDim::Unknown(a.range() * b.range());
  }
  Polynomial terms;
  for (const Term& x : left) {
    for (const Term& y : right) terms.push_back(detail::MultiplyTerms(x, y));
  }
  return Collect(std::move(terms));
}

SymDim FloorDiv(const SymDim& a, const SymDim& b) {
  if (BothConstant(a, b)) return CheckedFloorDiv(a.constant(), b.constant());
  if (b == 0) Fail("division of {} by zero", a);
  if (b.is_constant()) {
    return b.constant() > 0 ? FloorDivByPositive(a, b.constant()) : FloorDiv(-a, -b);
  }
  if (auto quotient = detail::DivideExactly(a, b)) return *quotient;

  Polynomial terms = Expand(a);
  for (Term& term : Expand(b)) terms.push_back(std::move(term));
  if (const SymDim common = Collect({detail::CommonFactor(terms)}); common != 1) {
    const auto dividend = detail::DivideExactly(a, common);
    const auto divisor = detail::DivideExactly(b, common);
    if (dividend && divisor) return FloorDiv(*dividend, *divisor);
  }
  return Expr::Intern({ExprKind::kFloorDiv, {a, b}});
}

SymDim Mod(const SymDim& a, const SymDim& b) {
  if (BothConstant(a, b)) return CheckedFloorMod(a.constant(), b.constant());
  if (b == 0) Fail("division of {} by zero", a);
  if (detail::DivideExactly(a, b)) return 0;
  for (const Term& term : Expand(a)) {
    if (const SymDim* inner = RemainderOf(term, b)) {
      Polynomial terms = Expand(a);
      terms.push_back({CheckedSub(0, term.coefficient), term.factors});
      for (Term& part : Expand(*inner * term.coefficient)) terms.push_back(std::move(part));
      return Mod(Collect(std::move(terms)), b);
    }
  }
  SymDim rest = b.is_constant() && b.constant() > 0 ? SplitMultiples(a, b.constant()).rest : a;
  if (rest.range().low >= 0 && rest.range().high < b.range().low) return rest;
  return Expr::Intern({ExprKind::kMod, {rest, b}});
}

SymDim CeilDiv(const SymDim& a, const SymDim& b) {
  if (!BothConstant(a, b) && b.range().low > 0) return FloorDiv(a - 1, b) + 1;
  return -FloorDiv(-a, b);
}

SymDim Min(const SymDim& a, const SymDim& b) {
  if (Proven(AtMost(a, b))) return a;
  if (Proven(AtMost(b, a))) return b;
  return Combine(ExprKind::kMin, a, b);
}

SymDim Max(const SymDim& a, const SymDim& b) {
  if (Proven(AtMost(b, a))) return a;
  if (Proven(AtMost(a, b))) return b;
  return Combine(ExprKind::kMax, a, b);
}

SymDim Broadcast(const SymDim& a, const SymDim& b) {
  if (a == 1 || b == 1) return a == 1 ? b : a;
  if (a.is_constant() || b.is_constant()) return a.is_constant() ? a : b;
  if (!a.range().Contains(1) || IsCapOf(b, a)) return a;
  if (!b.range().Contains(1) || IsCapOf(a, b)) return b;
  return Combine(ExprKind::kBroadcast, a, b);
}

}  // namespace lampo
