#include "lampo/op/registry.h"

#include <pthread.h>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>
#include <tuple>

#include "lampo/op/overrides.h"
#include "lampo/op/registry_layers.h"

namespace lampo {
namespace {

std::string_view ShortKey(std::string_view key) {
  constexpr std::string_view kPrefix = "ai.onnx:";
  return key.starts_with(kPrefix) ? key.substr(kPrefix.size()) : key;
}

// One for all registries, so that a fork can wait until no thread is inside any.
std::shared_mutex& TablesMutex() {
  static auto* const mutex = new std::shared_mutex;
  return *mutex;
}

// The child may not unlock it: a shared mutex knows its writer by an id that the fork changes.
[[maybe_unused]] const int kTablesSurviveForks =
    pthread_atfork([] { TablesMutex().lock(); }, [] { TablesMutex().unlock(); },
                   [] { std::construct_at(&TablesMutex()); });

// One kind of part, for every operator and version.
template <typename Part>
class PartTable {
 public:
  void Add(std::string_view key, int since, Part part, Registry::IfPresent policy) {
    const Part*& slot = by_key_[std::string(ShortKey(key))][since];
    if (slot == nullptr || policy == Registry::IfPresent::kReplace) {
      slot = &parts_.emplace_back(std::move(part));
    }
  }

  // Leaves `found` alone if there is none.
  void Find(std::string_view key, int opset, const Part*& found) const {
    const auto versions = by_key_.find(ShortKey(key));
    if (versions == by_key_.end()) return;
    const auto newer = versions->second.upper_bound(opset);
    if (newer != versions->second.begin()) found = std::prev(newer)->second;
  }

  void AppendAll(std::vector<const Part*>& all) const {
    for (const auto& versions : by_key_) {
      for (const auto& version : versions.second) all.push_back(version.second);
    }
  }

 private:
  std::deque<Part> parts_;
  std::map<std::string, std::map<int, const Part*>, std::less<>> by_key_;
};

}  // namespace

struct Registry::Tables {
  PartTable<OpSchema> schemas;
  PartTable<ComputeShapeFn> shapes;
  PartTable<ComputePeakMemoryFn> peak_memory;
  PartTable<ComputeFlopsFn> flops;
  PartTable<KernelFn> kernels;
  PartTable<GradientFn> gradients;
  std::deque<Fusion> fusions;
  std::optional<std::set<std::string, std::less<>>> only;
  bool hides_overrides = false;
  detail::RegistryWatcher* watcher = nullptr;

  bool Hides(std::string_view key) const { return only && !only->contains(ShortKey(key)); }
};

Registry::Registry(const Registry* parent) : parent_(parent), tables_(std::make_unique<Tables>()) {}

Registry::~Registry() = default;

Registry& Registry::Global() {
  // Never destroyed, since sessions in static objects point into it.
  static auto* const registry = new Registry(&detail::RegistryLayers::Builtins());
  return *registry;
}

void Registry::AddSchema(const OpSchema& schema, IfPresent policy) {
  OpSchema finished = schema;
  finished.Finish();
  const std::lock_guard lock(TablesMutex());
  tables_->schemas.Add(finished.key(), finished.since_version, finished, policy);
}

void Registry::AddShapeFn(std::string_view key, int since, ComputeShapeFn function,
                          IfPresent policy) {
  const std::lock_guard lock(TablesMutex());
  tables_->shapes.Add(key, since, std::move(function), policy);
}

void Registry::AddPeakMemoryFn(std::string_view key, int since, ComputePeakMemoryFn function,
                               IfPresent policy) {
  const std::lock_guard lock(TablesMutex());
  tables_->peak_memory.Add(key, since, std::move(function), policy);
}

void Registry::AddKernelFn(std::string_view key, int since, KernelFn function, IfPresent policy) {
  const std::lock_guard lock(TablesMutex());
  tables_->kernels.Add(key, since, std::move(function), policy);
}

void Registry::AddFlopsFn(std::string_view key, int since, ComputeFlopsFn function,
                          IfPresent policy) {
  const std::lock_guard lock(TablesMutex());
  tables_->flops.Add(key, since, std::move(function), policy);
}

void Registry::AddGradientFn(std::string_view key, int since, GradientFn function,
                             IfPresent policy) {
  const std::lock_guard lock(TablesMutex());
  tables_->gradients.Add(key, since, std::move(function), policy);
}

void Registry::AddFusion(const Fusion& fusion) {
  const std::lock_guard lock(TablesMutex());
  for (const Fusion& other : tables_->fusions) {
    if (other.name == fusion.name && other.root == fusion.root) return;
  }
  tables_->fusions.push_back(fusion);
}

OpDefinition Registry::Find(std::string_view key, int opset) const {
  OpDefinition definition = parent_ != nullptr ? parent_->Find(key, opset) : OpDefinition();
  if (tables_->watcher != nullptr) tables_->watcher->LookedUp(ShortKey(key));
  if (tables_->hides_overrides && detail::IsOverride(ShortKey(key), opset, definition)) {
    return detail::RegistryLayers::Builtins().Find(key, opset);
  }
  const KernelFn* const inherited = definition.kernel;
  std::shared_lock lock(TablesMutex());
  if (tables_->Hides(key)) return definition;
  tables_->schemas.Find(key, opset, definition.schema);
  tables_->shapes.Find(key, opset, definition.shape);
  tables_->peak_memory.Find(key, opset, definition.peak_memory);
  tables_->flops.Find(key, opset, definition.flops);
  tables_->kernels.Find(key, opset, definition.kernel);
  tables_->gradients.Find(key, opset, definition.gradient);
  lock.unlock();
  if (parent_ != nullptr && definition.kernel != inherited) {
    detail::LoosenBuiltinParts(key, opset, definition);
  }
  return definition;
}

std::vector<const OpSchema*> Registry::Schemas() const {
  std::vector<const OpSchema*> all;
  for (const Registry* registry = this; registry != nullptr; registry = registry->parent_) {
    const std::shared_lock lock(TablesMutex());
    const auto first = std::ssize(all);
    registry->tables_->schemas.AppendAll(all);
    if (!registry->tables_->only) continue;
    const auto hidden = [&](auto* schema) { return registry->tables_->Hides(schema->key()); };
    all.erase(std::remove_if(all.begin() + first, all.end(), hidden), all.end());
  }
  const auto order = [](const OpSchema* schema) {
    return std::tie(schema->domain, schema->name, schema->since_version);
  };
  std::stable_sort(all.begin(), all.end(), [&](auto* a, auto* b) { return order(a) < order(b); });
  const auto same = [&](auto* a, auto* b) { return order(a) == order(b); };
  all.erase(std::unique(all.begin(), all.end(), same), all.end());
  return all;
}

std::vector<const Fusion*> Registry::Fusions() const {
  std::vector<const Fusion*> all;
  if (parent_ != nullptr) all = parent_->Fusions();
  const std::shared_lock lock(TablesMutex());
  for (const Fusion& fusion : tables_->fusions) all.push_back(&fusion);
  return all;
}

namespace detail {

Registry& RegistryLayers::Builtins() {
  static auto* const registry = new Registry();
  return *registry;
}

void RegistryLayers::KeepOnlyBuiltins(std::span<const std::string_view> keys) {
  const std::lock_guard lock(TablesMutex());
  auto& only = Builtins().tables_->only.emplace();
  for (const std::string_view key : keys) only.emplace(key);
}

bool RegistryLayers::KeepsOnlySomeBuiltins() {
  const std::shared_lock lock(TablesMutex());
  return Builtins().tables_->only.has_value();
}

void RegistryLayers::HideOverrides(Registry& registry) { registry.tables_->hides_overrides = true; }

void RegistryLayers::Watch(Registry& registry, RegistryWatcher& watcher) {
  registry.tables_->watcher = &watcher;
}

RegistryWatcher* RegistryLayers::WatcherOf(const Registry& registry) {
  if (registry.tables_->watcher != nullptr) return registry.tables_->watcher;
  return registry.parent_ != nullptr ? WatcherOf(*registry.parent_) : nullptr;
}

}  // namespace detail

int NewestOpset(std::string_view domain) {
  if (domain.empty() || domain == kOnnxDomain) return 29;
  if (domain == "ai.onnx.ml") return 5;
  return INT32_MAX;
}

void RegisterSchema(const OpSchema& schema) { Registry::Global().AddSchema(schema); }

void RegisterComputeShapeFn(std::string_view domain, std::string_view op_type,
                            ComputeShapeFn function, int since_version) {
  Registry::Global().AddShapeFn(OpKey(domain, op_type), since_version, std::move(function));
}

void RegisterComputePeakMemoryFn(std::string_view domain, std::string_view op_type,
                                 ComputePeakMemoryFn function, int since_version) {
  Registry::Global().AddPeakMemoryFn(OpKey(domain, op_type), since_version, std::move(function));
}

void RegisterKernelFn(std::string_view domain, std::string_view op_type, KernelFn function,
                      int since_version) {
  Registry::Global().AddKernelFn(OpKey(domain, op_type), since_version, std::move(function));
}

}  // namespace lampo
