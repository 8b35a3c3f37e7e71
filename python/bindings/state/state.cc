#include "bindings/state/state.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bindings/interruptible.h"
#include "bindings/session.h"
#include "bindings/text.h"
#include "bindings/values.h"
#include "bindings/without_gil.h"
#include "lampo/base/error.h"
#include "lampo/state/generator.h"
#include "lampo/state/state.h"

namespace lampo::python {
namespace {

// Marks a state as busy. The flag is only touched with the GIL.
class SoleUse {
 public:
  explicit SoleUse(bool& busy) : busy_(busy) {
    if (std::exchange(busy, true))
      Fail("the state is in a run; give each thread a State of its own");
  }
  SoleUse(const SoleUse&) = delete;
  SoleUse& operator=(const SoleUse&) = delete;
  ~SoleUse() { busy_ = false; }

 private:
  bool& busy_;
};

State MakeState(nb::handle session, const nb::dict& given) {
  State::Bindings bindings;
  for (const auto& item : given) bindings[TextFromPython(item.first)] = TextFromPython(item.second);
  const Session& bound = SessionOf(session);
  const WithoutGil unlocked;
  return State(bound, bindings);
}

class BoundState {
 public:
  BoundState(nb::object session, const nb::dict& bindings)
      : session_(std::move(session)), state_(MakeState(session_, bindings)) {}

  nb::list Run(nb::handle output_names, nb::handle input_feed, nb::handle run_options) {
    const SoleUse use(busy_);
    return RunFromPython(session_, output_names, input_feed, run_options,
                         [&](const Feeds& feeds, const std::vector<std::string>& names) {
                           return state_.Run(feeds, names);
                         });
  }

  nb::dict Bindings() const {
    nb::dict bindings;
    for (const auto& [input, output] : state_.bindings())
      bindings[TextToPython(input)] = TextToPython(output);
    return bindings;
  }

  bool GrowsInPlace(nb::handle input) {
    const SoleUse use(busy_);
    return state_.grows_in_place(TextFromPython(input));
  }

  nb::object Get(nb::handle input) {
    const SoleUse use(busy_);
    return ValueToPython(state_.Get(TextFromPython(input)));
  }

  void Set(nb::handle input, nb::handle value) {
    const SoleUse use(busy_);
    const std::string name = TextFromPython(input);
    ValueType type = kFloat32;
    for (const ValueInfo& port : SessionOf(session_).inputs()) {
      if (port.name == name) type = port.info.type;
    }
    Lenders lenders;
    state_.Set(name, ValueFromPython(value, type, lenders).tensor());
  }

  void Reset() {
    const SoleUse use(busy_);
    state_.Reset();
  }

  void Reserve(int64_t positions) {
    const SoleUse use(busy_);
    state_.Reserve(positions);
  }

 private:
  nb::object session_;
  State state_;
  bool busy_ = false;
};

Generator MakeGenerator(nb::handle session, const std::vector<int64_t>& prompt,
                        const GenerateOptions& options) {
  const Session& bound = SessionOf(session);
  const WithoutGil unlocked;
  return {bound, prompt, options};
}

// Only a Python generator calls it, and those refuse a second thread.
class BoundGenerator {
 public:
  BoundGenerator(nb::object session, const std::vector<int64_t>& prompt, int64_t max_new_tokens,
                 std::optional<double> temperature, int64_t top_k, double top_p,
                 std::optional<uint64_t> seed, std::vector<int64_t> stop_tokens)
      : session_(std::move(session)),
        generator_(MakeGenerator(
            session_, prompt,
            {max_new_tokens, temperature, top_k, top_p, seed, std::move(stop_tokens)})) {}

  std::optional<int64_t> Next(nb::handle run_options) {
    const Interruptible interruptible(run_options);
    const WithoutGil unlocked;
    return generator_.Next();
  }

 private:
  nb::object session_;
  Generator generator_;
};

}  // namespace

void BindState(nb::module_& module) {
  nb::class_<BoundState>(module, "State")
      .def(nb::init<nb::object, const nb::dict&>(), nb::arg("session").none(), nb::arg("bindings"))
      .def("run", &BoundState::Run, nb::arg("output_names").none(), nb::arg("input_feed").none(),
           nb::arg("run_options").none())
      .def("bindings", &BoundState::Bindings)
      .def("grows_in_place", &BoundState::GrowsInPlace, nb::arg("name").none())
      .def("get", &BoundState::Get, nb::arg("name").none())
      .def("set", &BoundState::Set, nb::arg("name").none(), nb::arg("value").none())
      .def("reset", &BoundState::Reset)
      .def("reserve", &BoundState::Reserve);
  nb::class_<BoundGenerator>(module, "Generator")
      .def(nb::init<nb::object, const std::vector<int64_t>&, int64_t, std::optional<double>,
                    int64_t, double, std::optional<uint64_t>, std::vector<int64_t>>(),
           nb::arg("session").none(), nb::arg("prompt"), nb::arg("max_new_tokens"),
           nb::arg("temperature").none(), nb::arg("top_k"), nb::arg("top_p"),
           nb::arg("seed").none(), nb::arg("stop_tokens"))
      .def("next", &BoundGenerator::Next, nb::arg("run_options").none());
}

}  // namespace lampo::python
