// A SymDim spread out as a sum of terms, the form in which it is added, multiplied and divided.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lampo/symbolic/sym_dim.h"

namespace lampo::detail {

/// An expression with more parts becomes an Unknown. Real models stay below a tenth of this. It
/// bounds the time and the stack of every operation.
inline constexpr int kLargestTree = 500;

/// A coefficient times factors, which are sorted and are neither sums nor products.
struct Term {
  int64_t coefficient = 1;
  std::vector<SymDim> factors;
};

/// Terms of the highest degree come first and the constant last; zero has none.
using Polynomial = std::vector<Term>;

Polynomial Expand(const SymDim& dim);

/// The sum of terms in any order.
SymDim Collect(Polynomial terms);

Term MultiplyTerms(const Term& a, const Term& b);

/// a / b, if it is a term.
std::optional<Term> DivideTerms(const Term& a, const Term& b);

/// a / b, if it is a polynomial.
std::optional<SymDim> DivideExactly(const SymDim& a, const SymDim& b);

/// The largest term, with a positive coefficient, that divides every one of `terms`.
Term CommonFactor(const Polynomial& terms);

}  // namespace lampo::detail
