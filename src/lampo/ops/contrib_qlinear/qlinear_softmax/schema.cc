#include "lampo/ops/contrib_qlinear/coded_operand/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_softmax/attrs.h"

namespace lampo::ops::qlinear_softmax {

void AddSchemas(Registrar& registrar) {
  using enum coded_operand::ZeroPoint;
  OpSchema schema = coded_operand::QLinearSchema("com.microsoft:QLinearSoftmax",
                                                 "Softmax, between dequantising and quantising.");
  // The specification spells these two with different cases.
  schema.Input("X", "T", "The codes of the scores.")
      .Input("X_scale", kFloat32, "The step between codes; one number.")
      .OptionalInput("x_zero_point", "T", "The code of zero; one number, 0 if absent.");
  AddCoding(schema.Output("Y", "T", "The codes of the probabilities."), "y", kRequired);
  registrar.Schema(schema.Attrs<QLinearSoftmaxAttrs>());
}

}  // namespace lampo::ops::qlinear_softmax
