#include "lampo/ops/quantize/quantize_linear/twins.h"

namespace lampo::ops::quantize_twins {

void AddKernels(Registrar& registrar) {
  quantize_linear::AddKernelsAs(registrar, "com.microsoft:QuantizeLinear",
                                "com.microsoft:DequantizeLinear");
}

}  // namespace lampo::ops::quantize_twins
