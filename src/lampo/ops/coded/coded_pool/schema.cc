#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_pool/attrs.h"

namespace lampo::ops::coded_pool {

void AddSchemas(Registrar& registrar) {
  registrar.Schema(OpSchema("lampo:QuantizedPool", 1)
                       .Doc("lampo:Pool of 8-bit codes. A maximum is one of the codes, whatever "
                            "the scales. An average is summed in integers and rounded once.")
                       .Input("X", "T", "The images: [batch, spatial..., channels].")
                       .Output("Y", "T", "[batch, windows..., channels].")
                       .Attrs<CodedPoolAttrs>()
                       .Types("T", kByteCodes)
                       .Internal());
}

}  // namespace lampo::ops::coded_pool
