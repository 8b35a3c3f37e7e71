// Lends the parts of QuantizeLinear and DequantizeLinear to their twins in another domain.
#pragma once

#include <string_view>

#include "lampo/op/registrar.h"

namespace lampo::ops::quantize_linear {

/// The operators with these keys must have QuantizeAttrs as their attributes.
void AddShapesAs(Registrar& registrar, std::string_view quantize, std::string_view dequantize);
void AddKernelsAs(Registrar& registrar, std::string_view quantize, std::string_view dequantize);

}  // namespace lampo::ops::quantize_linear
