// The places of the inputs that onnxruntime's DynamicQuantizeLSTM has beyond those of LSTM.
#pragma once

#include "lampo/ops/recurrent/recurrence/attrs.h"

namespace lampo::ops::quantized_lstm {

inline constexpr std::string_view kKey = "com.microsoft:DynamicQuantizeLSTM";

using enum recurrence::Input;

/// `weights` is kW or kR.
constexpr int ScaleOf(int weights) { return kPeepholes + 1 + 2 * (weights - kW); }
constexpr int ZeroPointOf(int weights) { return ScaleOf(weights) + 1; }

}  // namespace lampo::ops::quantized_lstm
