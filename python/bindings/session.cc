#include "bindings/session.h"

#include <string>
#include <utility>
#include <vector>

#include "bindings/custom/custom.h"
#include "bindings/errors.h"
#include "bindings/interruptible.h"
#include "bindings/model_info.h"
#include "bindings/parts.h"
#include "bindings/session_source.h"
#include "bindings/text.h"
#include "bindings/values.h"
#include "bindings/without_gil.h"

namespace lampo::python {
namespace {

constexpr const char* kRunDoc =
    "Runs the model, and returns the named values, or all outputs if none is named.\n\n"
    "Any value of the main graph may be named. Inputs are never changed, and the results are the\n"
    "caller's to keep and to write to. Many threads may run one session at once.";

Session LoadSession(nb::handle source, bool is_path, nb::handle settings, bool reference) {
  SessionOptions options = OptionsFromPython(settings);
  options.reference = reference;
  std::variant<std::string, ModelProto> model = SourceFromPython(source, is_path);
  const WithoutGil unlocked;
  return std::visit([&](auto& given) { return Session(std::move(given), options); }, model);
}

std::vector<std::string> NamesFromPython(nb::handle names) {
  std::vector<std::string> texts;
  if (names.is_none()) return texts;
  if (nb::isinstance<nb::str>(names) || !nb::isinstance<nb::iterable>(names)) {
    throw WrongType("a list of names or None", names);
  }
  for (const nb::handle name : names) texts.push_back(TextFromPython(name));
  return texts;
}

// The items of a dict, or of another mapping such as a tokenizer's output or a .npz file.
nb::dict FeedsAsDict(nb::handle feeds) {
  if (nb::isinstance<nb::dict>(feeds)) return nb::borrow<nb::dict>(feeds);
  if (!nb::hasattr(feeds, "keys")) throw WrongType("a dict from input names to values", feeds);
  nb::dict copy;
  copy.update(feeds);
  return copy;
}

class BoundSession {
 public:
  BoundSession(nb::object source, bool is_path, nb::handle options, bool reference)
      : source_(std::move(source)),
        registry_(RegistryOwner(options)),
        session_(LoadSession(source_, is_path, options, reference)) {}

  nb::list Run(nb::handle output_names, nb::handle input_feed, nb::handle run_options) const {
    return RunBy(output_names, input_feed, run_options,
                 [&](const Feeds& feeds, const std::vector<std::string>& names) {
                   return session_.Run(feeds, names);
                 });
  }

  nb::list RunBy(nb::handle output_names, nb::handle input_feed, nb::handle run_options,
                 RunFn run) const {
    const std::vector<std::string> names =
        WithContext([] { return "output_names"; }, [&] { return NamesFromPython(output_names); });
    Lenders lenders;
    const Feeds feeds = FeedsFromPython(FeedsAsDict(input_feed), lenders);
    std::vector<Value> results;
    {
      const Interruptible interruptible(run_options);
      const WithoutGil unlocked;
      results = run(feeds, names);
    }
    nb::list list;
    for (const Value& result : results) list.append(ValueToPython(result));
    return list;
  }

  const Session& session() const { return session_; }
  nb::list Inputs() const { return InfosToPython(session_.inputs()); }
  nb::list OverridableInputs() const { return InfosToPython(session_.overridable_inputs()); }
  nb::list Outputs() const { return InfosToPython(session_.outputs()); }
  nb::dict Metadata() const { return MetadataToPython(session_.metadata()); }
  nb::tuple Usage() const {
    MemoryUsage usage;
    {
      const WithoutGil unlocked;  // another thread may be compiling a variant
      usage = session_.memory_usage();
    }
    return nb::make_tuple(usage.weights_bytes, usage.arena_bytes);
  }
  nb::tuple Cache() const {
    constexpr const char* kStates[] = {"off", "loaded", "written", "failed"};
    const CacheStatus& status = session_.cache_status();
    return nb::make_tuple(kStates[static_cast<int>(status.state)], TextToPython(status.path),
                          TextToPython(status.reason));
  }
  nb::object EndProfiling() const { return TextToPython(session_.EndProfiling()); }
  int64_t ProfilingStart() const { return session_.profiling_start_time_ns(); }

 private:
  Feeds FeedsFromPython(const nb::dict& given, Lenders& lenders) const {
    Feeds feeds;
    feeds.reserve(given.size());
    lenders.reserve(given.size());
    for (const auto& item : given) {
      // Converting may run Python code that changes the dict.
      const nb::object object = nb::borrow(item.second);
      std::string name =
          WithContext([] { return "input name"; }, [&] { return TextFromPython(item.first); });
      Value value = WithContext([&] { return "input " + Quote(name); },
                                [&] { return FeedFromPython(name, object, lenders); });
      feeds.emplace_back(std::move(name), std::move(value));
    }
    return feeds;
  }

  Value FeedFromPython(const std::string& name, nb::handle object, Lenders& lenders) const {
    if (IsArray(object)) return TensorFromArray(object, lenders);
    for (const auto* inputs : {&session_.inputs(), &session_.overridable_inputs()}) {
      for (const ValueInfo& input : *inputs) {
        if (input.name == name) return ValueFromPython(object, input.info.type, lenders);
      }
    }
    return {};  // the session reports the unknown name
  }

  nb::object source_;
  nb::object registry_;
  Session session_;
};

const BoundSession& BoundSessionOf(nb::handle object) {
  if (!nb::isinstance<BoundSession>(object) || !nb::inst_ready(object))
    throw WrongType("an InferenceSession", object);
  return *nb::inst_ptr<BoundSession>(object);
}

}  // namespace

const Session& SessionOf(nb::handle object) { return BoundSessionOf(object).session(); }

nb::list RunFromPython(nb::handle session, nb::handle output_names, nb::handle input_feed,
                       nb::handle run_options, RunFn run) {
  return BoundSessionOf(session).RunBy(output_names, input_feed, run_options, run);
}

void BindSession(nb::module_& module) {
  BindRunLimits(module);
  nb::class_<BoundSession>(module, "Session")
      .def(nb::init<nb::object, bool, nb::handle, bool>(), nb::arg("source"), nb::arg("is_path"),
           nb::arg("options"), nb::arg("reference"))
      .def("run", &BoundSession::Run, nb::arg("output_names").none(), nb::arg("input_feed").none(),
           nb::arg("run_options") = nb::none(), kRunDoc)
      .def("end_profiling", &BoundSession::EndProfiling,
           "Stops profiling, writes a Chrome trace and returns its path; \"\" if profiling is off.")
      .def("get_profiling_start_time_ns", &BoundSession::ProfilingStart,
           "Returns the zero of the trace's times, in nanoseconds since 1970.")
      .def("_memory_usage", &BoundSession::Usage)
      .def("_cache_status", &BoundSession::Cache)
      .def("_inputs", &BoundSession::Inputs)
      .def("_overridable_inputs", &BoundSession::OverridableInputs)
      .def("_outputs", &BoundSession::Outputs)
      .def("_metadata", &BoundSession::Metadata);
}

}  // namespace lampo::python
