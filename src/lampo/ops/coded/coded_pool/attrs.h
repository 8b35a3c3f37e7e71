// The attributes of lampo:QuantizedPool.
#pragma once

#include "lampo/ops/coded/coding/attrs.h"
#include "lampo/ops/conv/fused_pool/attrs.h"

namespace lampo::ops {

struct CodedPoolAttrs {
  FusedPoolAttrs pool;
  CodingAttrs x;
  CodingAttrs y;

  void Visit(AttrVisitor& visit) {
    pool.Visit(visit);
    x.Visit(visit, "x");
    y.Visit(visit, "y");
  }
};

}  // namespace lampo::ops
