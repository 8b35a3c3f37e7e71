#include "lampo/ops/quantize/quantize_linear/twins.h"

namespace lampo::ops::quantize_twins {

void AddShapes(Registrar& registrar) {
  quantize_linear::AddShapesAs(registrar, "com.microsoft:QuantizeLinear",
                               "com.microsoft:DequantizeLinear");
}

}  // namespace lampo::ops::quantize_twins
