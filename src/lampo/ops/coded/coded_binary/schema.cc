#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_binary/attrs.h"

namespace lampo::ops::coded_binary {

void AddSchemas(Registrar& registrar) {
  constexpr std::string_view kOperandDoc = "Codes, or floats that are used as they are.";
  registrar.Schema(OpSchema("lampo:QuantizedBinary", 1)
                       .Doc("DequantizeLinear of the operands; Add, Sub or Mul; Clip; and "
                            "QuantizeLinear. It takes one pass, and rounds as those do.")
                       .Input("A", "T1", kOperandDoc)
                       .Input("B", "T2", kOperandDoc)
                       .Output("Y", "T3", "The codes of the results.")
                       .Attrs<CodedBinaryAttrs>()
                       .Types("T1", kByteCodes | kFloat32)
                       .Types("T2", kByteCodes | kFloat32)
                       .Types("T3", kByteCodes)
                       .Amp(AmpPolicy::kForceFp32)
                       .Elementwise()
                       .Internal());
}

}  // namespace lampo::ops::coded_binary
