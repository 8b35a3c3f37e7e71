#include "lampo/ops/contrib_qlinear/coded_operand/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_concat/attrs.h"

namespace lampo::ops::qlinear_concat {

void AddSchemas(Registrar& registrar) {
  OpSchema schema = coded_operand::QLinearSchema("com.microsoft:QLinearConcat",
                                                 "Concat, between dequantising and quantising.");
  AddCoding(schema, "Y", coded_operand::ZeroPoint::kRequired);
  registrar.Schema(schema
                       .VariadicInput("inputs", "TV", "Each part's codes, scale and zero point.",
                                      QLinearConcatAttrs::kInputsPerPart, /*homogeneous=*/false)
                       .Output("Y", "T", "The codes of the result.")
                       .Types("TV", kInt8 | kUint8 | kFloat32)
                       .Attrs<QLinearConcatAttrs>());
}

}  // namespace lampo::ops::qlinear_concat
