#include "lampo/symbolic/dim_table.h"

#include <algorithm>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/symbolic/expr.h"

namespace lampo::detail {
namespace {

// A constant's row has one number. Any other has these, and then its coefficients.
enum RowField : uint8_t { kRowKind, kRowConstant, kRowLow, kRowHigh, kRowFields };

void RequireOfRow(bool holds) {
  if (!holds) Fail("a saved expression is malformed");
}

// Whether the operands are what every operation on an expression of this kind takes for granted.
bool HasFittingOperands(const ExprKey& key) {
  const size_t count = key.operands.size();
  const auto all_simpler = [&] {
    return std::all_of(key.operands.begin(), key.operands.end(), [&](const SymDim& operand) {
      return !operand.is_constant() && operand.expr()->kind < key.kind;
    });
  };
  if (key.coefficients.size() != (key.kind == ExprKind::kSum ? count : 0)) return false;
  switch (key.kind) {
    case ExprKind::kSymbol:
      return count == 0;
    case ExprKind::kUnknown:
      return count <= 1;
    case ExprKind::kProduct:
      return count >= 2 && all_simpler();
    case ExprKind::kSum:
      return count >= 1 && all_simpler() &&
             std::count(key.coefficients.begin(), key.coefficients.end(), 0) == 0;
    default:
      return key.kind < ExprKind::kProduct && count == 2;
  }
}

}  // namespace

int64_t DimTable::Add(const SymDim& dim) {
  if (const auto found = places_.find(dim); found != places_.end()) return found->second;
  if (!dim.is_constant()) {
    for (const SymDim& operand : dim.expr()->operands) Add(operand);
  }
  dims_.push_back(dim);
  return places_[dim] = std::ssize(dims_) - 1;
}

std::vector<DimRow> DimTable::Rows() const {
  // Operands are sorted by the serial numbers of their Unknowns, so that order has to survive.
  std::vector<int64_t> serials;
  for (const SymDim& dim : dims_) {
    if (IsKind(dim, ExprKind::kUnknown)) serials.push_back(dim.expr()->constant);
  }
  std::sort(serials.begin(), serials.end());
  std::vector<DimRow> rows;
  for (const SymDim& dim : dims_) {
    DimRow& row = rows.emplace_back();
    if (dim.is_constant()) {
      row.numbers = {dim.constant()};
      continue;
    }
    const Expr& expr = *dim.expr();
    const int64_t constant =
        expr.kind == ExprKind::kUnknown
            ? std::lower_bound(serials.begin(), serials.end(), expr.constant) - serials.begin()
            : expr.constant;
    row.numbers = {static_cast<int64_t>(expr.kind), constant, expr.range.low, expr.range.high};
    row.numbers.insert(row.numbers.end(), expr.coefficients.begin(), expr.coefficients.end());
    for (const SymDim& operand : expr.operands) row.operands.push_back(places_.at(operand));
    row.name = expr.name;
  }
  return rows;
}

std::vector<SymDim> DimsFromRows(std::span<const DimRow> rows) {
  std::vector<int64_t> serials;
  std::vector<SymDim> dims;
  for (const DimRow& row : rows) {
    if (row.numbers.size() == 1) {
      dims.emplace_back(row.numbers[0]);
      continue;
    }
    RequireOfRow(row.numbers.size() >= kRowFields && row.numbers[kRowLow] <= row.numbers[kRowHigh]);
    ExprKey key{.kind = static_cast<ExprKind>(row.numbers[kRowKind]),
                .coefficients = {row.numbers.begin() + kRowFields, row.numbers.end()},
                .constant = row.numbers[kRowConstant],
                .name = row.name,
                .range = {row.numbers[kRowLow], row.numbers[kRowHigh]}};
    for (const int64_t place : row.operands) {
      RequireOfRow(place >= 0 && place < std::ssize(dims));
      key.operands.push_back(dims[place]);
    }
    RequireOfRow(HasFittingOperands(key));
    if (key.kind == ExprKind::kUnknown) {
      RequireOfRow(key.constant >= 0 && key.constant < std::ssize(rows));
      while (std::ssize(serials) <= key.constant) {
        serials.push_back(SymDim::Unknown().expr()->constant);
      }
      key.constant = serials[key.constant];
    }
    dims.push_back(Expr::Intern(std::move(key)));
  }
  return dims;
}

}  // namespace lampo::detail
