#include "lampo/op/kernel.h"

#include "lampo/cpu/coded_elementwise.h"
#include "lampo/cpu/grain.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/coded/lookup/attrs.h"

namespace lampo::ops::lookup {
namespace {

class Lookup final : public KernelBase {
 public:
  static constexpr bool CanRunInPlace() { return true; }

  void Run(RuntimeContext& rt) const override {
    const uint8_t* table = CodesOf(rt.Attrs<LookupAttrs>().table);
    const uint8_t* x = CodesOf(rt.Input(0));
    uint8_t* y = MutableCodesOf(rt.Output(0));
    rt.pool().ParallelRanges(rt.Input(0).size(), cpu::kGrainElements,
                             [&](int64_t begin, int64_t end, int) {
                               cpu::LookUp(table, x + begin, y + begin, end - begin);
                             });
  }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<Lookup>("lampo:Lookup"); }

}  // namespace lampo::ops::lookup
