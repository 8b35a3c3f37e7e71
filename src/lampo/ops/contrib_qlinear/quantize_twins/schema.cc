#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"

namespace lampo::ops::quantize_twins {
namespace {

std::shared_ptr<const void> VisitTwin(AttrVisitor& visit) {
  auto attrs = std::make_shared<QuantizeAttrs>();
  visit("axis", attrs->axis, "The axis along which the scales differ.");
  attrs->precision = kFloat32;
  return attrs;
}

}  // namespace

void AddSchemas(Registrar& registrar) {
  constexpr TypeSet kCodes = kInt8 | kUint8 | kInt16 | kUint16 | kInt4 | kUint4;
  constexpr std::string_view kScaleDoc = "One scale, or a vector along the axis.";
  constexpr std::string_view kZeroDoc = "The code of zero, in the shape of the scale; 0 if absent.";
  registrar.Schema(OpSchema("com.microsoft:QuantizeLinear", 1)
                       .Doc("The standard QuantizeLinear, with 4-bit and 16-bit codes at any "
                            "opset. It divides in float32.")
                       .Input("x", "T1", "The values.")
                       .Input("y_scale", "T1", kScaleDoc)
                       .OptionalInput("y_zero_point", "T2", kZeroDoc)
                       .Output("y", "T2", "The codes, of the type of the zero point, else uint8.")
                       .Attrs(typeid(QuantizeAttrs), VisitTwin)
                       .Types("T1", kFloat16 | kFloat32)
                       .Types("T2", kCodes)
                       .Amp(AmpPolicy::kForceFp32));
  registrar.Schema(
      OpSchema("com.microsoft:DequantizeLinear", 1)
          .Doc("The standard DequantizeLinear, with 4-bit and 16-bit codes at any opset.")
          .Input("x", "T1", "The codes.")
          .Input("x_scale", "T2", kScaleDoc)
          .OptionalInput("x_zero_point", "T1", kZeroDoc)
          .Output("y", "T2", "The values.")
          .Attrs(typeid(QuantizeAttrs), VisitTwin)
          .Types("T1", kCodes | kInt32)
          .Types("T2", kFloat16 | kFloat32)
          .Amp(AmpPolicy::kForceFp32));
}

}  // namespace lampo::ops::quantize_twins
