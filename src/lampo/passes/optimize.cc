#include "lampo/passes/optimize.h"

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "lampo/op/overrides.h"
#include "lampo/op/registry_layers.h"
#include "lampo/passes/coded_weights.h"
#include "lampo/passes/duplicates.h"
#include "lampo/passes/fold_allowance.h"
#include "lampo/passes/rewriter.h"
#include "lampo/passes/tally.h"
#include "lampo/precision/widen.h"
#include "lampo/shapes/inference.h"

namespace lampo {
namespace {

// A stage settles in a few sweeps. The limit only stops rules that undo one another; the graph is
// valid after every rewrite.
constexpr int kMostSweeps = 32;

// Returns whether one of the stage's own rules fired.
bool RunStage(Graph& graph, FusionStage stage, const Registry& registry,
              const ConstantEvaluator& evaluate, RuleTally& tally) {
  std::map<std::string_view, std::vector<const Fusion*>> rules;
  for (const Fusion* rule : registry.Fusions()) {
    if (rule->stage == stage || rule->stage == FusionStage::kCleanUp)
      rules[rule->root].push_back(rule);
  }
  Rewriter rewriter(graph, registry, evaluate);
  detail::RegistryWatcher* const watcher = detail::RegistryLayers::WatcherOf(registry);
  const auto apply = [&](const Fusion& rule, NodeId id) {
    if (watcher != nullptr) watcher->TryingRule();
    const bool applied = rewriter.Apply(rule, id);
    if (watcher != nullptr) watcher->TriedRule(rule, applied);
    return applied;
  };
  bool fired = false;
  const auto offer = [&](const Node& node, std::string_view root) {
    const auto found = rules.find(root);
    if (found == rules.end()) return false;
    for (const Fusion* rule : found->second) {
      if (node.removed || !apply(*rule, node.id)) continue;
      ++tally[rule->name];
      fired |= rule->stage == stage;
      return true;
    }
    return false;
  };
  bool changed = true;
  for (int sweep = 0; changed && sweep < kMostSweeps; ++sweep) {
    changed = false;
    MergeDuplicates(graph);
    for (const NodeId id : graph.Order()) {
      const Node& node = graph.node(id);
      changed |= offer(node, node.op->key()) || offer(node, "");
    }
  }
  return fired;
}

// A folded node may have been the last reader of others, such as the input of a Shape.
void FoldAndPrune(Graph& graph, NodeId id, const ConstantEvaluator& evaluate, FoldSize size) {
  if (FoldNode(graph, id, evaluate, size)) graph.RemoveIfUnused(id);
}

// `keep_codes` leaves the filters that an integer convolution may yet take as they are.
void FoldWeights(Graph& graph, const ConstantEvaluator& evaluate, bool keep_codes = false) {
  for (const NodeId id : graph.Order()) {
    const Node& node = graph.node(id);
    if (node.removed || (keep_codes && DequantizesIntegerFilter(graph, node))) continue;
    FoldAndPrune(graph, id, evaluate, FoldSize::kWeights);
  }
}

void Rewrite(Graph& graph, GraphOptimizationLevel level, const Registry& registry,
             const ConstantEvaluator& evaluate, RuleTally& tally) {
  // The nodes that a rule adds have the standard meaning, whatever is overridden.
  Registry standard(&registry);
  detail::RegistryLayers::HideOverrides(standard);
  const auto run = [&](FusionStage stage) {
    return RunStage(graph, stage, standard, evaluate, tally);
  };
  run(FusionStage::kCleanUp);
  detail::FoldNarrowingCasts(graph);
  FoldWeights(graph, evaluate, /*keep_codes=*/level >= GraphOptimizationLevel::kLayout);
  if (level < GraphOptimizationLevel::kExtended) return;
  detail::WidenHalfNodes(graph, registry);
  run(FusionStage::kCompose);
  // What works across the channels of each pixel may then be a layer normalisation of rows.
  if (level >= GraphOptimizationLevel::kLayout && run(FusionStage::kLayout))
    run(FusionStage::kCompose);
  run(FusionStage::kAbsorb);
  FoldWeights(graph, evaluate);
}

void RunPasses(Graph& graph, GraphOptimizationLevel level, const Registry& registry,
               const ConstantEvaluator& evaluate, RuleTally& tally) {
  const bool basic = level >= GraphOptimizationLevel::kBasic;
  const ConstantEvaluator none;
  const detail::FoldAllowance allowance(graph);
  // Rules know a node by its operator's name, so one with a user's meaning goes by another. So does
  // one with no schema, whose inputs and attributes nothing has checked.
  std::vector<std::pair<NodeId, std::shared_ptr<const Operation>>> disguised;
  graph.RemoveUnusedNodes();
  // Folding goes hand in hand with inference, since a folded value may decide a later shape.
  for (const NodeId id : graph.Order()) {
    InferNode(graph, id, /*may_assume=*/true);
    std::shared_ptr<const Operation>& op = graph.node(id).op;
    if (op->schema() == nullptr ||
        detail::IsOpaque(op->key(), op->spec().opset, op->definition())) {
      disguised.emplace_back(id, std::exchange(op, detail::Disguise(*op)));
    }
    const bool folds = basic && !DequantizesIntegerFilter(graph, graph.node(id));
    FoldAndPrune(graph, id, folds ? evaluate : none, FoldSize::kSmall);
  }
  if (basic) Rewrite(graph, level, registry, evaluate, tally);
  for (auto& [id, op] : disguised) graph.node(id).op = std::move(op);
  if (auto* watcher = detail::RegistryLayers::WatcherOf(registry)) watcher->Optimized(graph);
}

}  // namespace

void Optimize(Graph& graph, GraphOptimizationLevel level, const Registry& registry,
              const ConstantEvaluator& evaluate) {
  RuleTally unread;
  RunPasses(graph, level, registry, evaluate, unread);
}

RuleTally OptimizeAndTally(Graph& graph, const Registry& registry,
                           const ConstantEvaluator& evaluate) {
  RuleTally tally;
  for (const Fusion* rule : registry.Fusions()) tally[rule->name] = 0;
  RunPasses(graph, GraphOptimizationLevel::kAll, registry, evaluate, tally);
  return tally;
}

}  // namespace lampo
