#include "lampo/ops/contrib_qlinear/coded_operand/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_pool/attrs.h"

namespace lampo::ops::qlinear_pool {

void AddSchemas(Registrar& registrar) {
  using coded_operand::ZeroPoint;
  const auto add = [&](std::string_view key, std::string_view doc, ZeroPoint zero_point) {
    OpSchema schema = coded_operand::QLinearSchema(key, doc);
    AddCoding(schema.Input("X", "T", "The codes of the images."), "x", zero_point);
    AddCoding(schema.Output("Y", "T", "The codes of the means, in X's layout."), "y", zero_point);
    registrar.Schema(schema.Attrs<QLinearPoolAttrs>());
  };
  add("com.microsoft:QLinearAveragePool", "AveragePool, between dequantising and quantising.",
      ZeroPoint::kOptional);
  add("com.microsoft:QLinearGlobalAveragePool",
      "GlobalAveragePool, between dequantising and quantising.", ZeroPoint::kRequired);
}

}  // namespace lampo::ops::qlinear_pool
