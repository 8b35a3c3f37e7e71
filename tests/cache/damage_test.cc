// Records whose digest is right, but whose contents are not.
#include <string>
#include <vector>

#include "lampo/cache/graph_codec.h"
#include "lampo/symbolic/dim_table.h"
#include "lampo/symbolic/expr.h"
#include "tests/support/errors.h"
#include "tests/support/models.h"

namespace lampo {
namespace {

TEST(SavedExpressions, MustHaveTheOperandsOfTheirKind) {
  using detail::ExprKind;
  // Row 0 is a symbol, and row 1 a number.
  const auto error = [](ExprKind kind, std::vector<int64_t> operands,
                        const std::vector<int64_t>& coefficients = {}) {
    detail::DimRow row = {{static_cast<int64_t>(kind), 0, 0, 9}, std::move(operands)};
    row.numbers.insert(row.numbers.end(), coefficients.begin(), coefficients.end());
    const std::vector<detail::DimRow> rows = {{{0, 0, 0, 9}, {}, "n"}, {{5}}, row};
    return ErrorOf([&] { detail::DimsFromRows(rows); });
  };
  EXPECT_EQ(error(ExprKind::kMin, {0, 1}), "no error");
  EXPECT_EQ(error(ExprKind::kSum, {0}, {2}), "no error");
  for (const std::string& message :
       {error(ExprKind::kSymbol, {0}), error(ExprKind::kUnknown, {0, 0}),
        error(ExprKind::kMin, {0}), error(ExprKind::kMin, {0, 0, 0}),
        error(ExprKind::kProduct, {0, 1}), error(ExprKind::kSum, {}), error(ExprKind::kSum, {0}),
        error(ExprKind::kSum, {0}, {0}), error(static_cast<ExprKind>(99), {0, 0})}) {
    EXPECT_EQ(message, "a saved expression is malformed");
  }
}

TEST(SavedGraphs, AreRefusedOrCanBeOrderedWhicheverByteChanges) {
  const Graph source =
      GraphOf(ModelOf({MakeNode("Abs", {"x"}, {"a"}), MakeNode("Neg", {"a"}, {"b"}),
                       MakeNode("Add", {"a", "b"}, {"y"})},
                      {FloatInput("x", {"n"})}, {"y"}));
  const std::string text = cache::EncodeGraph(source, source).text;
  int accepted = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    for (char value = 0; value < 9; ++value) {
      std::string changed = text;
      changed[at] = value;
      ErrorOf([&] {
        const Graph graph =
            cache::DecodeGraph(Bytes::Copy(changed), {}, source, Registry::Global());
        ++accepted;
        for (const NodeId id : graph.Order()) {
          const Node& node = graph.node(id);
          ASSERT_GE(std::ssize(node.inputs), node.op->input_count());
          for (const ValueId made : node.outputs) {
            EXPECT_TRUE(made == kNoValue || graph.value(made).producer == id);
          }
          for (const ValueId read : node.inputs) {
            if (read == kNoValue) continue;
            EXPECT_THAT(graph.value(read).consumers, testing::Contains(id));
          }
        }
      });
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace lampo
