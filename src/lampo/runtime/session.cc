#include "lampo/runtime/session.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <new>
#include <unordered_map>

#include "lampo/base/cancellation.h"
#include "lampo/base/error.h"
#include "lampo/base/fork.h"
#include "lampo/graph/support.h"
#include "lampo/proto/messages.h"
#include "lampo/runtime/cache_options.h"
#include "lampo/runtime/executable.h"
#include "lampo/runtime/feeds.h"
#include "lampo/runtime/memory_limit.h"
#include "lampo/runtime/packed_codes.h"
#include "lampo/runtime/policies.h"
#include "lampo/runtime/ports.h"
#include "lampo/runtime/session_parts.h"
#include "lampo/runtime/trace.h"

namespace lampo {
namespace {

// Each variant has an arena of its own, and perhaps some weights, so only the most recently used
// are kept.
constexpr size_t kMostVariants = 3;

// What sets a compiled form of the model apart from the usual one.
struct Variant {
  std::vector<ValueId> results;  // empty for the model's outputs
  std::vector<int> overridden;
  bool share_symbols = true;
  std::string edit;  // see SessionParts::Edited

  friend bool operator==(const Variant&, const Variant&) = default;
};

ModelMetadata MetadataOf(const ModelProto& model) {
  ModelMetadata metadata{*model.producer_name, *model.producer_version, *model.domain,
                         *model.doc_string,    *model.graph->name,      *model.graph->doc_string,
                         *model.model_version};
  for (const StringStringEntryProto& entry : model.metadata_props) {
    metadata.custom[*entry.key] = *entry.value;
  }
  return metadata;
}

template <typename Body>
auto InModel(const std::string& path, const Body& body) {
  return WithContext([&] { return path; },
                     [&] {
                       try {
                         return body();
                       } catch (const std::bad_alloc&) {
                         Fail(ErrorKind::kOutOfMemory, "out of memory");
                       }
                     });
}

}  // namespace

class Session::Impl {
 public:
  Impl(const ModelProto& model, std::string model_path, const SessionOptions& options,
       cache::ModelCache& cache)
      : path(std::move(model_path)),
        trace(options.enable_profiling
                  ? std::make_unique<detail::Trace>(options.profile_file_prefix)
                  : nullptr),
        pool(options.intra_op_num_threads),
        metadata(MetadataOf(model)),
        context_{options.registry != nullptr ? *options.registry : Registry::Global(), pool,
                 options.graph_optimization_level, keeper_, options.memory_limit.has_value()},
        reference_(options.reference),
        guard_(detail::GuardOf(options)),
        seed_(options.seed),
        source_(
            detail::WithCodesPacked(detail::GraphUnder(guard_, model, context_.registry), model)),
        checker_(source_) {
    if (options.memory_limit) limit_.emplace(*options.memory_limit);
    RequireKernels(source_, context_.registry);
    inputs = InfoOfPorts(source_.inputs);
    overridable_inputs = InfoOfPorts(source_.defaulted_inputs);
    outputs = InfoOfPorts(source_.outputs());
    for (size_t i = 0; i < outputs.size(); ++i) output_index_.emplace(outputs[i].name, i);
    cache_status = cache.Compile(source_, context_.registry, [&](cache::Journal* journal) {
      const WeightKeeper::JournalScope scope(keeper_, journal);
      usual_ = Compile({});
    });
    keeper_.EndLastingBlocks();
    if (const Program* program = usual_->planned())
      CompleteOutputs(outputs, inputs, program->graph());
    if (trace) trace->Add("session_initialization", 0);
  }

  void AsRun(RunOptions options, FunctionRef<void(const RunOptions&)> run) {
    const detail::Cancellation cancellation({options.terminate, options.timeout});
    if (!options.seed) options.seed = seed_;
    if (!trace || !trace->recording()) return run(options);
    std::vector<NodeProfile> nodes;
    std::vector<NodeProfile>* const callers = std::exchange(options.profile, &nodes);
    const double start = trace->Seconds();
    run(options);
    if (callers != nullptr) callers->insert(callers->end(), nodes.begin(), nodes.end());
    trace->Add("model_run", start, std::move(nodes));
  }

  std::vector<Value> Run(const Feeds& feeds, const std::vector<std::string>& names,
                         const RunOptions& options) {
    FeedChecker::Matched matched = checker_.Match(feeds);
    const bool only_outputs = std::all_of(names.begin(), names.end(), [&](const std::string& name) {
      return output_index_.contains(name);
    });
    const Variant variant{only_outputs ? std::vector<ValueId>() : FindValues(names),
                          std::move(matched.overridden), matched.size_conflict.empty()};
    const auto place = [&] { return matched.size_conflict; };
    std::shared_ptr<const Executable> unusual;
    if (variant != Variant()) unusual = WithContext(place, [&] { return FindOrCompile(variant); });
    const std::shared_ptr<const Executable>& executable = unusual ? unusual : usual_;
    std::optional<MemoryMeter::Scope> metered;
    if (limit_) metered.emplace(limit_->Admit(executable, matched.values));
    std::vector<Value> results =
        WithContext(place, [&] { return executable->Run(matched.values, options); });
    if (only_outputs && !names.empty()) {
      std::vector<Value> picked;
      picked.reserve(names.size());
      for (const std::string& name : names) picked.push_back(results[output_index_.at(name)]);
      results = std::move(picked);
    }
    detail::MakeExclusive(results);
    return results;
  }

  MemoryUsage Usage() {
    const std::lock_guard lock(mutex_);
    WeightTally weights;
    MemoryUsage usage;
    const auto add = [&](const Executable& executable) {
      executable.AddWeightsTo(weights);
      usage.arena_bytes += executable.HeldArenaBytes();
    };
    add(*usual_);
    for (const auto& entry : variants_) add(*entry.second);
    usage.weights_bytes = weights.bytes();
    return usage;
  }

  std::string path;
  std::unique_ptr<detail::Trace> trace;
  ThreadPool pool;
  ModelMetadata metadata;
  CacheStatus cache_status;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> overridable_inputs;
  std::vector<ValueInfo> outputs;

 private:
  friend class detail::SessionParts;
  using Edit = FunctionRef<void(Graph&)>;

  std::vector<ValueId> FindValues(const std::vector<std::string>& names) {
    const std::lock_guard lock(mutex_);
    if (value_named_.empty()) {
      for (ValueId id = 0; id < source_.value_count(); ++id) {
        value_named_.emplace(source_.value(id).name, id);
      }
    }
    std::vector<ValueId> ids;
    for (const std::string& name : names) {
      const auto found = value_named_.find(name);
      if (found == value_named_.end()) {
        std::vector<std::string> known;
        for (const ValueInfo& output : outputs) known.push_back(Quote(output.name));
        Fail("the model has no value named {}; its outputs are {}", Quote(name), Join(known));
      }
      ids.push_back(found->second);
    }
    return ids;
  }

  std::shared_ptr<const Executable> FindOrCompile(const Variant& variant,
                                                  const Edit* edit = nullptr) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(variants_.begin(), variants_.end(),
                                    [&](const auto& entry) { return entry.first == variant; });
    if (found != variants_.end()) {
      variants_.splice(variants_.begin(), variants_, found);
    } else {
      if (variants_.size() == kMostVariants) variants_.pop_back();
      variants_.emplace_front(variant, Compile(variant, edit));
    }
    return variants_.front().second;
  }

  std::shared_ptr<const Executable> Compile(const Variant& variant, const Edit* edit = nullptr) {
    const detail::Cancellation::Pause pause;
    Graph graph = source_;
    for (const int index : variant.overridden) {
      const Port& port = graph.inputs.emplace_back(graph.defaulted_inputs[index]);
      graph.value(port.value).info = port.declared;
    }
    if (!variant.results.empty()) {
      std::vector<Port> results;
      for (const ValueId id : variant.results) results.push_back({graph.value(id).name, id});
      graph.SetOutputs(std::move(results));
    }
    if (edit != nullptr) (*edit)(graph);
    detail::AdmitGraph(guard_, graph);
    if (reference_) return std::make_shared<Executable>(std::move(graph), context_);
    if (limit_) {
      // Weights that alone pass the limit are never packed: every run will be refused.
      auto counted = Executable::ForModel(
          graph, {context_.registry, pool, context_.level, counter_}, variant.share_symbols);
      if (counted->weights_bytes() > limit_->bytes()) return counted;
    }
    return Executable::ForModel(std::move(graph), context_, variant.share_symbols);
  }

  WeightKeeper keeper_{/*count_only=*/false};
  WeightKeeper counter_{/*count_only=*/true};
  std::optional<MemoryLimit> limit_;
  CompileContext context_;
  bool reference_;
  SchemaGuard guard_;
  std::optional<uint64_t> seed_;
  Graph source_;
  FeedChecker checker_;
  std::unordered_map<std::string, size_t> output_index_;
  std::shared_ptr<const Executable> usual_;

  std::unordered_map<std::string_view, ValueId> value_named_;
  std::list<std::pair<Variant, std::shared_ptr<const Executable>>> variants_;
  detail::ForkSafeMutex mutex_{[this] {
    detail::Abandon(value_named_, variants_);
    std::construct_at(&keeper_, /*count_only=*/false);
    std::construct_at(&counter_, /*count_only=*/true);
  }};
};

Session::Session(const std::string& path, const SessionOptions& options) {
  cache::ModelCache cache = detail::CacheFor(options);
  const ModelProto model = cache.Load(path);
  impl_ = InModel(path, [&] { return std::make_unique<Impl>(model, path, options, cache); });
}

Session::Session(ModelProto model, const SessionOptions& options) {
  // Taken by value because the session shares its attributes: nobody else can change them now.
  const ModelProto owned = std::move(model);
  cache::ModelCache cache = detail::CacheFor(options);
  cache.Identify(owned);
  impl_ = InModel("", [&] { return std::make_unique<Impl>(owned, "", options, cache); });
}

Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

const std::vector<ValueInfo>& Session::inputs() const { return impl_->inputs; }
const std::vector<ValueInfo>& Session::overridable_inputs() const {
  return impl_->overridable_inputs;
}
const std::vector<ValueInfo>& Session::outputs() const { return impl_->outputs; }
const ModelMetadata& Session::metadata() const { return impl_->metadata; }
MemoryUsage Session::memory_usage() const { return impl_->Usage(); }
const CacheStatus& Session::cache_status() const { return impl_->cache_status; }
int Session::threads() const { return impl_->pool.size(); }

std::vector<Value> Session::Run(const Feeds& feeds, const std::vector<std::string>& names,
                                const RunOptions& options) const {
  std::vector<Value> results;
  detail::SessionParts(*this).AsRun(
      options, [&](const RunOptions& own) { results = impl_->Run(feeds, names, own); });
  return results;
}

std::string Session::EndProfiling() const { return impl_->trace ? impl_->trace->End() : ""; }

int64_t Session::profiling_start_time_ns() const {
  return impl_->trace ? impl_->trace->start_time_ns() : 0;
}

namespace detail {

const std::vector<ValueInfo>& SessionParts::inputs() const { return impl_.inputs; }
const std::vector<ValueInfo>& SessionParts::outputs() const { return impl_.outputs; }
const CompileContext& SessionParts::context() const { return impl_.context_; }
const FeedChecker& SessionParts::checker() const { return impl_.checker_; }
const Executable& SessionParts::usual() const { return *impl_.usual_; }

std::shared_ptr<const Executable> SessionParts::Edited(const std::string& key, bool share_symbols,
                                                       FunctionRef<void(Graph&)> edit) const {
  return impl_.FindOrCompile({.share_symbols = share_symbols, .edit = key}, &edit);
}

std::shared_ptr<MemoryMeter> SessionParts::NewMeter() const {
  return impl_.limit_ ? impl_.limit_->NewMeter(*impl_.usual_) : nullptr;
}

void SessionParts::InModel(FunctionRef<void()> body) const { lampo::InModel(impl_.path, body); }

void SessionParts::AsRun(const RunOptions& options,
                         FunctionRef<void(const RunOptions&)> run) const {
  lampo::InModel(impl_.path, [&] { impl_.AsRun(options, run); });
}

std::vector<Value> SessionParts::Run(const Feeds& feeds, const std::vector<std::string>& names,
                                     const RunOptions& options) const {
  return impl_.Run(feeds, names, options);
}

// Sequences of maps are only ever read, and copying thousands would cost more than making them.
void MakeExclusive(std::vector<Value>& results) {
  for (Value& result : results) {
    if (result.type().item().is_map()) continue;
    if (!result.is_tensor() || result.tensor().owner().use_count() != 1) result = result.Clone();
  }
}

}  // namespace detail
}  // namespace lampo
