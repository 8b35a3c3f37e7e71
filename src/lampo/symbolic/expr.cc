#include "lampo/symbolic/expr.h"

#include <pthread.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/symbolic/polynomial.h"

namespace lampo::detail {
namespace {

// The table does not own its nodes: each leaves when its last reference goes.
struct ExprTable {
  std::mutex mutex;
  std::unordered_multimap<size_t, const Expr*> nodes;
};

ExprTable& TheExprTable() {
  // Never destroyed, since static objects may hold expressions.
  static ExprTable* const table = [] {
    const auto unlock = [] { TheExprTable().mutex.unlock(); };
    auto* created = new ExprTable;
    pthread_atfork([] { TheExprTable().mutex.lock(); }, unlock, unlock);
    return created;
  }();
  return *table;
}

size_t HashOfKey(const ExprKey& key) {
  size_t hash = std::hash<std::string>()(key.name);
  const auto mix = [&hash](size_t part) { hash = (hash ^ hash >> 29 ^ part) * 0x9E3779B97F4A7C15; };
  mix(static_cast<size_t>(key.kind));
  mix(key.constant);
  for (const SymDim& operand : key.operands) mix(operand.Hash());
  for (const int64_t coefficient : key.coefficients) mix(coefficient);
  return hash;
}

Interval RangeOfKey(const ExprKey& key) {
  if (key.operands.empty() || key.kind == ExprKind::kUnknown) return key.range;
  if (key.kind == ExprKind::kSum) {
    Interval sum{key.constant, key.constant};
    for (size_t i = 0; i < key.operands.size(); ++i) {
      sum = sum + key.operands[i].range() * Interval{key.coefficients[i], key.coefficients[i]};
    }
    return sum;
  }
  const Interval a = key.operands[0].range();
  const Interval b = key.operands[1].range();
  switch (key.kind) {
    case ExprKind::kFloorDiv:
      return FloorDiv(a, b);
    case ExprKind::kMod:
      return Mod(a, b);
    case ExprKind::kMin:
      return Min(a, b);
    case ExprKind::kMax:
      return Max(a, b);
    case ExprKind::kBroadcast:
      return Hull(a, b);
    default:
      Interval product{1, 1};
      for (const SymDim& factor : key.operands) product = product * factor.range();
      return product;
  }
}

// Fails for a node whose last reference has gone and which is about to leave the table.
bool TryRetain(const Expr& expr) {
  int64_t count = expr.references.load();
  while (count > 0 && !expr.references.compare_exchange_weak(count, count + 1)) {
  }
  return count > 0;
}

template <typename T>
int ThreeWay(const T& a, const T& b) {
  return a < b ? -1 : b < a ? 1 : 0;
}

}  // namespace

SymDim Expr::Intern(ExprKey key) {
  key.range = RangeOfKey(key);
  const bool bounded = key.range.low != INT64_MIN && key.range.high != INT64_MAX;
  if (bounded && key.range.low == key.range.high) return key.range.low;

  auto node = std::make_unique<Expr>();
  node->hash = HashOfKey(key);
  node->known = key.kind != ExprKind::kUnknown;
  for (const SymDim& operand : key.operands) {
    node->tree_size += operand.is_constant() ? 1 : operand.expr()->tree_size;
    node->known &= operand.is_known();
  }
  if (node->tree_size > kLargestTree) return SymDim::Unknown(key.range);
  static_cast<ExprKey&>(*node) = std::move(key);

  SymDim dim;
  ExprTable& table = TheExprTable();
  const std::lock_guard lock(table.mutex);
  const auto [first, last] = table.nodes.equal_range(node->hash);
  for (auto entry = first; entry != last; ++entry) {
    if (static_cast<const ExprKey&>(*entry->second) == *node && TryRetain(*entry->second)) {
      dim.expr_ = entry->second;
      return dim;
    }
  }
  table.nodes.emplace(node->hash, node.get());
  dim.expr_ = node.release();
  return dim;
}

void Retain(const Expr* expr) noexcept { expr->references.fetch_add(1, std::memory_order_relaxed); }

void Release(const Expr* expr) noexcept {
  if (expr->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  {
    ExprTable& table = TheExprTable();
    const std::lock_guard lock(table.mutex);
    const auto [first, last] = table.nodes.equal_range(expr->hash);
    table.nodes.erase(std::find_if(first, last, [&](auto& entry) { return entry.second == expr; }));
  }
  delete expr;
}

int CompareDims(const SymDim& a, const SymDim& b) {
  if (a == b) return 0;
  if (a.is_constant() && b.is_constant()) return ThreeWay(a.constant(), b.constant());
  if (a.is_constant() || b.is_constant()) return a.is_constant() ? 1 : -1;
  const Expr& x = *a.expr();
  const Expr& y = *b.expr();
  if (x.kind != y.kind) return ThreeWay(x.kind, y.kind);
  if (x.name != y.name) return ThreeWay(x.name, y.name);
  if (x.operands.size() != y.operands.size()) return ThreeWay(x.operands.size(), y.operands.size());
  for (size_t i = 0; i < x.operands.size(); ++i) {
    if (const int order = CompareDims(x.operands[i], y.operands[i]); order != 0) return order;
  }
  if (x.coefficients != y.coefficients) return ThreeWay(x.coefficients, y.coefficients);
  if (x.constant != y.constant) return ThreeWay(x.constant, y.constant);
  return ThreeWay(std::pair(x.range.low, x.range.high), std::pair(y.range.low, y.range.high));
}

int64_t ApplyToNumbers(ExprKind kind, int64_t a, int64_t b) {
  switch (kind) {
    case ExprKind::kSum:
      return CheckedAdd(a, b);
    case ExprKind::kProduct:
      return CheckedMul(a, b);
    case ExprKind::kFloorDiv:
      return CheckedFloorDiv(a, b);
    case ExprKind::kMod:
      return CheckedFloorMod(a, b);
    case ExprKind::kMin:
      return std::min(a, b);
    case ExprKind::kMax:
      return std::max(a, b);
    case ExprKind::kBroadcast:
      return a == 1 ? b : a;
    default:
      Fail(ErrorKind::kInternal, "a symbol is not an operation");
  }
}

}  // namespace lampo::detail
