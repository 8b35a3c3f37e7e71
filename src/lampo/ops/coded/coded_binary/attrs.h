// The attributes of lampo:QuantizedBinary.
#pragma once

#include "lampo/cpu/coded_elementwise.h"
#include "lampo/ops/coded/coding/attrs.h"

namespace lampo::ops {

struct CodedBinaryAttrs {
  cpu::CodedOp op = cpu::CodedOp::kAdd;
  CodingAttrs a;
  CodingAttrs b;
  EncodingAttrs y;
  DataType output_dtype = kUint8;

  void Visit(AttrVisitor& visit) {
    visit.Choice("op", op, {"add", "sub", "mul"}, "How the operands are combined.");
    a.Visit(visit, "a");
    b.Visit(visit, "b");
    y.Visit(visit, "y");
    visit("output_dtype", output_dtype, "The type of the result.");
  }
};

}  // namespace lampo::ops
