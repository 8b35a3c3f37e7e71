// The start that the cases about rewriting quantised graphs share.
#pragma once

#include "lampo/testing/cases.h"

namespace lampo::ops::coding {

/// Starts a graph in which "v" is the DequantizeLinear of the uint8 input "x", of shape
/// [2, 4, 5, 4], by the constants "s" and "z". "s2" and "z2" are another uint8 coding, and "signed"
/// is an int8 zero point. The scales are powers of two, so that no order of rounding matters. What
/// is expected of the outputs is the plain path's result.
CaseBuilder AfterDequantizing(CaseList& cases, std::string_view name, std::string_view tag,
                              int opset = 21);

/// Ends such a graph with the output "y", which is `value` quantised by "s2" and "z2".
CaseBuilder EndQuantized(CaseBuilder graph, std::string_view value);

}  // namespace lampo::ops::coding
