#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/coded/lookup/attrs.h"

namespace lampo::ops::lookup {

void AddSchemas(Registrar& registrar) {
  registrar.Schema(OpSchema("lampo:Lookup", 1)
                       .Doc("Any function of 8-bit codes, by a table. A negative code finds its "
                            "entry 256 further on.")
                       .Input("X", "T1", "The codes.")
                       .Output("Y", "T2", "Their entries, of the table's type.")
                       .Attrs<LookupAttrs>()
                       .Types("T1", kByteCodes)
                       .Types("T2", kByteCodes)
                       .Elementwise()
                       .Internal());
}

}  // namespace lampo::ops::lookup
