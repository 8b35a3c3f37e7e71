// The attributes of lampo:Lookup.
#pragma once

#include "lampo/ops/coded/coding/attrs.h"

namespace lampo::ops {

struct LookupAttrs {
  Tensor table;

  void Visit(AttrVisitor& visit) {
    visit.Required("table", table, "The result for each of the 256 values of a byte.");
  }
};

}  // namespace lampo::ops
