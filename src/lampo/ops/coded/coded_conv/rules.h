// The rules that make a lampo:QuantizedConv, and the form in which all its rules handle one.
#pragma once

#include "lampo/ops/coded/coded_conv/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops::coded_conv {

/// A lampo:QuantizedConv that is yet to be added.
struct Draft {
  ValueIds inputs = ValueIds(kInputCount, kNoValue);
  CodedConvAttrs attrs;

  bool has(int input) const { return inputs[input] != kNoValue; }
  bool has_activation() const {
    return attrs.fused.activation.value.kind != cpu::ActivationKind::kNone;
  }
  ValueId AddTo(Rewriter& rw) const { return rw.Add("lampo:QuantizedConv", inputs, attrs); }
};

// Each of these wraps the new node in two Transposes; see layout/channels_last.h.
void MoveConvInteger(Rewriter& rw, const Node& node);
void MoveQLinearConv(Rewriter& rw, const Node& node);
/// A Conv whose image and filter are both dequantised from 8 bits.
void MoveDequantizedConv(Rewriter& rw, const Node& node);

/// Cancels the Transposes before and after a DynamicQuantizeLinear, which only looks at values.
void QuantizeInEitherLayout(Rewriter& rw, const Node& node);

}  // namespace lampo::ops::coded_conv
