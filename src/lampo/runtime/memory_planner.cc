#include "lampo/runtime/memory_planner.h"

#include <utility>

#include "lampo/base/error.h"
#include "lampo/proto/model_file.h"
#include "lampo/runtime/dimensions.h"
#include "lampo/runtime/executable.h"
#include "lampo/runtime/forecast.h"
#include "lampo/runtime/packed_codes.h"
#include "lampo/runtime/policies.h"
#include "lampo/runtime/ports.h"
#include "lampo/shapes/inference.h"

namespace lampo {
namespace {

// A dimension that can be this large has no bearing on the peak.
constexpr int64_t kLargestFittedSize = int64_t{1} << 50;
// An image may have to be this high before a model's strides leave anything of it.
constexpr int64_t kLargestLeastSize = 1024;

}  // namespace

class MemoryPlanner::Impl {
 public:
  Impl(const ModelProto& model, std::string model_path, const SessionOptions& options)
      : path(std::move(model_path)),
        pool(options.intra_op_num_threads),
        context_{options.registry != nullptr ? *options.registry : Registry::Global(), pool,
                 options.graph_optimization_level, counter_},
        source_(detail::WithCodesPacked(
            detail::GraphUnder(detail::GuardOf(options), model, context_.registry), model)) {
    if (context_.registry.Schemas().empty()) {
      Fail(ErrorKind::kUnsupported, "no operators are registered: call RegisterBuiltins() first");
    }
    if (options.reference) Fail("a reference session has no memory plan");
    executable_ = Executable::ForModel(source_, context_, /*share_symbols=*/true);
    inputs = InfoOfPorts(source_.inputs);
    outputs = InfoOfPorts(source_.outputs());
    CompleteOutputs(outputs, inputs, executable_->planned()->graph());
  }

  std::vector<std::optional<Shape>> ShapesAt(const DimSizes& sizes) const {
    Dimensions dimensions(inputs, sizes);
    std::vector<std::optional<Shape>> shapes;
    for (const ValueInfo& input : inputs) {
      const bool shaped = input.info.type.is_tensor() && input.info.shape;
      shapes.push_back(shaped ? std::optional(dimensions.ShapeOf(input)) : std::nullopt);
    }
    std::vector<std::string> missing;
    for (const std::string& name : dimensions.defaulted()) missing.push_back(Quote(name));
    if (!missing.empty()) {
      Fail("no size is given for the dimension{} {}", missing.size() == 1 ? "" : "s",
           Join(missing));
    }
    return shapes;
  }

  MemoryReport Forecast(std::span<const std::optional<Shape>> shapes, ForecastDetail detail) const {
    const int64_t weights = executable_->weights_bytes();
    if (auto report = ForecastMemory(*executable_->planned(), weights, shapes, detail)) {
      return *std::move(report);
    }
    // A session would run the graph as written, which either says what is wrong or takes the sizes.
    Graph graph = detail::WithCodesUnpacked(source_);
    graph.RemoveUnusedNodes();
    for (size_t i = 0; i < shapes.size(); ++i) {
      SymTensor& info = graph.value(graph.inputs[i].value).info = SymTensor(inputs[i].info.type);
      if (shapes[i]) info.shape = ToSymShape(*shapes[i]);
    }
    InferGraph(graph, /*may_assume=*/false);
    WeightTally held = executable_->planned()->weights();
    held.AddUnmapped(source_);
    for (ValueId id = 0; id < graph.value_count(); ++id) {
      const Tensor& constant = graph.value(id).info.constant;
      if (graph.value(id).used()) held.Add(constant.bytes(), constant.byte_size());
    }
    const Program plain(std::move(graph), Program::Kind::kPlain, context_);
    return ForecastMemory(plain, held.bytes(), shapes, detail).value();
  }

  // Nothing if the model cannot take the size.
  std::optional<int64_t> PeakAt(DimSizes& sizes, const std::string& name, int64_t size) const {
    sizes[name] = size;
    const std::vector<std::optional<Shape>> shapes = ShapesAt(sizes);
    MemoryReport report;
    try {
      report = Forecast(shapes, ForecastDetail::kTotals);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kInvalidArgument) throw;
      return std::nullopt;
    }
    if (!report.peak_bytes) Fail("no size is certain to fit, since {}", report.note);
    return report.peak_bytes;
  }

  std::optional<int64_t> LargestFit(DimSizes& sizes, const std::string& name, int64_t bytes) const {
    // The sizes that a model takes may have gaps, such as all that are not multiples of a stride.
    // So a size stands for the nearest valid one at or below it, down to the one known to fit.
    int64_t fits = 0;
    std::optional<int64_t> peak;
    while (!peak && fits < kLargestLeastSize) peak = PeakAt(sizes, name, ++fits);
    if (!peak) {
      sizes[name] = 1;
      Forecast(ShapesAt(sizes), ForecastDetail::kTotals);  // says why
    }
    if (peak.value() > bytes) return std::nullopt;
    const int64_t widest_gap = std::max<int64_t>(fits, kWidestGap);
    int64_t passed = fits;
    const auto passes = [&](int64_t size) {
      for (int64_t nearest = size; nearest > size - widest_gap; --nearest) {
        if (nearest <= passed) return size - fits < widest_gap;
        if (const std::optional<int64_t> need = PeakAt(sizes, name, nearest)) {
          if (*need <= bytes) fits = nearest;
          return *need <= bytes;
        }
      }
      return false;
    };
    int64_t failed = 2 * passed;
    for (; passes(failed); failed *= 2) {
      if (failed > kLargestFittedSize) Fail("the peak does not grow with {}", Quote(name));
      passed = failed;
    }
    while (failed - passed > 1) {
      const int64_t middle = passed + (failed - passed) / 2;
      (passes(middle) ? passed : failed) = middle;
    }
    return fits;
  }

  std::string path;
  ThreadPool pool;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;

 private:
  static constexpr int64_t kWidestGap = 32;

  WeightKeeper counter_{/*count_only=*/true};
  CompileContext context_;
  Graph source_;
  std::shared_ptr<const Executable> executable_;
};

MemoryPlanner::MemoryPlanner(const std::string& path, const SessionOptions& options) {
  const ModelProto model = LoadModel(path);
  impl_ = WithContext([&] { return path; },
                      [&] { return std::make_unique<Impl>(model, path, options); });
}

MemoryPlanner::MemoryPlanner(ModelProto model, const SessionOptions& options) {
  // Taken by value because the planner shares its attributes, as a session does.
  const ModelProto owned = std::move(model);
  impl_ = std::make_unique<Impl>(owned, "", options);
}

MemoryPlanner::MemoryPlanner(MemoryPlanner&& other) noexcept = default;
MemoryPlanner& MemoryPlanner::operator=(MemoryPlanner&& other) noexcept = default;
MemoryPlanner::~MemoryPlanner() = default;

const std::vector<ValueInfo>& MemoryPlanner::inputs() const { return impl_->inputs; }
const std::vector<ValueInfo>& MemoryPlanner::outputs() const { return impl_->outputs; }
int MemoryPlanner::threads() const { return impl_->pool.size(); }

MemoryReport MemoryPlanner::Plan(const DimSizes& sizes) const {
  return WithContext(
      [&] { return impl_->path; },
      [&] { return impl_->Forecast(impl_->ShapesAt(sizes), ForecastDetail::kTimeline); });
}

std::optional<int64_t> MemoryPlanner::LargestFit(DimSizes sizes, const std::string& name,
                                                 int64_t bytes) const {
  return WithContext([&] { return impl_->path; },
                     [&] { return impl_->LargestFit(sizes, name, bytes); });
}

MemoryReport PlanMemory(const std::string& path, const DimSizes& sizes,
                        const SessionOptions& options) {
  return MemoryPlanner(path, options).Plan(sizes);
}

MemoryReport PlanMemory(ModelProto model, const DimSizes& sizes, const SessionOptions& options) {
  return MemoryPlanner(std::move(model), options).Plan(sizes);
}

}  // namespace lampo
