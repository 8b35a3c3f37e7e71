#include "lampo/op/kernel.h"

#include "lampo/base/error.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/control/body/iterations.h"
#include "lampo/ops/control/loop/attrs.h"

namespace lampo::ops::loop {
namespace {

bool ConditionIn(const Value& value) {
  if (value.type() != kBool || value.tensor().size() != 1) {
    Fail("the body's first output must be one bool, but is {}", SymTensor::Of(value));
  }
  return value.tensor().Data<bool>()[0];
}

class Loop final : public KernelBase {
 public:
  explicit Loop(const Operation& op)
      : carried_(LoopAttrs::CarriedBy(op)),
        counter_shape_(op.Attrs<LoopAttrs>().ControlShape(0)),
        control_(op.Attrs<LoopAttrs>().ControlInputs()) {}

  void Run(RuntimeContext& rt) const override {
    const int64_t limit = rt.HasInput(0) ? rt.Input(0).Data<int64_t>()[0] : INT64_MAX;
    bool condition = !rt.HasInput(1) || rt.Input(1).Data<bool>()[0];
    ScanOutputs scanned(rt, carried_);
    if (limit <= 0 || !condition) {
      Skip(rt, scanned);
    } else {
      int64_t iteration = 0;
      // The counter is borrowed, so whatever outlives an iteration takes a copy.
      std::vector<Value> inputs = {Tensor::Wrap(kInt64, counter_shape_, &iteration),
                                   control_[1].constant};
      for (int i = 0; i < carried_.count; ++i) inputs.push_back(rt.InputValue(2 + i));
      std::vector<Value> outputs;
      for (; iteration < limit && condition; ++iteration) {
        outputs = rt.RunSubgraph(kBody, inputs);
        condition = ConditionIn(outputs[0]);
        CarryOver(outputs, inputs, carried_);
        scanned.Append(outputs);
      }
      for (int i = 0; i < carried_.count; ++i) {
        rt.SetOutput(i, CarriesOptional(rt, i) ? outputs[1 + i] : inputs[2 + i]);
      }
    }
    for (int i = 0; i < scanned.count(); ++i) {
      rt.SetOutput(carried_.count + i, scanned.Finish(i, /*axis=*/0, /*reverse=*/false));
    }
  }

 private:
  // Such a value ends with the type that the body gives it, which may be that of its contents.
  static bool CarriesOptional(const RuntimeContext& rt, int index) {
    return rt.InputValue(2 + index).type().is_optional();
  }

  // With no iteration, only inference can tell what the body would have given. It is not inlined,
  // or its temporaries would take stack at every level of nesting.
  [[gnu::noinline]] void Skip(RuntimeContext& rt, ScanOutputs& scanned) const {
    std::vector<SymTensor> inputs = control_;
    bool infer = scanned.NeedsShapes();
    for (int i = 0; i < carried_.count; ++i) {
      inputs.push_back(SymTensor::Of(rt.InputValue(2 + i)).WithoutContents());
      infer |= CarriesOptional(rt, i);
    }
    const std::vector<SymTensor> outputs =
        infer ? rt.InferSubgraph(kBody, inputs) : std::vector<SymTensor>();
    scanned.SetShapes(outputs, rt.Attrs<LoopAttrs>().body);
    for (int i = 0; i < carried_.count; ++i) {
      const Value& initial = rt.InputValue(2 + i);
      const bool retyped = CarriesOptional(rt, i) && outputs[1 + i].type.known();
      rt.SetOutput(i, retyped ? CarriedAs(initial, outputs[1 + i].type) : initial);
    }
  }

  CarriedValues carried_;
  Shape counter_shape_;
  std::vector<SymTensor> control_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<Loop>("Loop"); }

}  // namespace lampo::ops::loop
