#include "lampo/ops/contrib_qlinear/coded_operand/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_elementwise/attrs.h"

namespace lampo::ops::qlinear_elementwise {
namespace {

using coded_operand::QLinearSchema;
using enum coded_operand::ZeroPoint;

OpSchema BinarySchema(std::string_view key, std::string_view doc) {
  OpSchema schema = QLinearSchema(key, doc);
  AddCoding(schema.Input("A", "T", "The codes of the first operand."), "A", kOptional);
  AddCoding(schema.Input("B", "T", "The codes of the second operand."), "B", kOptional);
  AddCoding(schema.Output("C", "T", "The codes of the result."), "C", kOptional);
  return schema;
}

OpSchema ActivationSchema(std::string_view key, std::string_view doc) {
  OpSchema schema = QLinearSchema(key, doc);
  AddCoding(schema.Input("X", "T", "The codes of the operand."), "X", kOptional);
  AddCoding(schema.Output("Y", "T", "The codes of the result."), "Y", kOptional);
  return schema;
}

OpSchema WhereSchema() {
  OpSchema schema = QLinearSchema("com.microsoft:QLinearWhere",
                                  "Where, between dequantising and quantising; it broadcasts.");
  schema.Input("condition", kBool, "Which operand to take.");
  AddCoding(schema.Input("X", "T", "The codes to take where it is true."), "x", kRequired);
  AddCoding(schema.Input("Y", "T", "The codes to take where it is false."), "y", kRequired);
  AddCoding(schema.Output("Z", "T", "The codes of the result."), "z", kRequired);
  return schema;
}

}  // namespace

void AddSchemas(Registrar& registrar) {
  registrar.Schema(BinarySchema("com.microsoft:QLinearAdd",
                                "Add, between dequantising and quantising; it broadcasts."));
  registrar.Schema(BinarySchema("com.microsoft:QLinearMul",
                                "Mul, between dequantising and quantising; it broadcasts."));
  registrar.Schema(ActivationSchema("com.microsoft:QLinearSigmoid",
                                    "Sigmoid, between dequantising and quantising."));
  registrar.Schema(ActivationSchema("com.microsoft:QLinearLeakyRelu",
                                    "LeakyRelu, between dequantising and quantising.")
                       .Attrs<QLinearLeakyReluAttrs>());
  registrar.Schema(WhereSchema());
}

}  // namespace lampo::ops::qlinear_elementwise
