// The attributes and the inputs of lampo:QuantizedConv.
#pragma once

#include "lampo/ops/coded/coding/attrs.h"
#include "lampo/ops/conv/fused_conv/attrs.h"

namespace lampo::ops {

struct CodedConvAttrs {
  FusedConvAttrs fused;
  DataType output_dtype = kInt32;
  CodingAttrs y;
  Tensor table;
  CodingAttrs augend;
  CodingAttrs addend;
  EncodingAttrs sum;

  bool has_table() const { return table.dtype() != kUndefined; }

  void Visit(AttrVisitor& visit) {
    fused.Visit(visit);
    visit("output_dtype", output_dtype, "The type of the result, which says where to stop.");
    y.Visit(visit, "y");
    visit("table", table, "If present, the codes are replaced as lampo:Lookup does.");
    augend.Visit(visit, "augend");
    addend.Visit(visit, "addend");
    sum.Visit(visit, "sum");
  }
};

namespace coded_conv {

inline constexpr int kImage = 0;
inline constexpr int kFilter = 1;
inline constexpr int kImageZero = 2;
inline constexpr int kFilterZero = 3;
inline constexpr int kBias = 4;
// These need a result of floats or codes.
inline constexpr int kImageScale = 5;
inline constexpr int kFilterScale = 6;
inline constexpr int kShift = 7;
inline constexpr int kResidual = 8;
// This needs a result of codes.
inline constexpr int kAddend = 9;
inline constexpr int kInputCount = 10;

}  // namespace coded_conv
}  // namespace lampo::ops
