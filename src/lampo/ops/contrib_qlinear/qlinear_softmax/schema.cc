#include "lampo/ops/contrib_qlinear/coded_operand/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_softmax/attrs.h"

namespace lampo::ops::qlinear_softmax {

void AddSchemas(Registrar& registrar) {
  using enum coded_operand::ZeroPoint;
  OpSchema schema = coded_operand::QLinearSchema("com.microsoft:QLinearSoftmax",
                                                 "Softmax, between dequantising and quantising.");
  AddCoding(schema.Input("X", "T", "The codes of the scores."), "x", kOptional);
  AddCoding(schema.Output("Y", "T", "The codes of the probabilities."), "y", kRequired);
  registrar.Schema(schema.Attrs<QLinearSoftmaxAttrs>());
}

}  // namespace lampo::ops::qlinear_softmax
