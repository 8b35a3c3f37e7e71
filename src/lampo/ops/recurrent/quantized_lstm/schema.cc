#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/recurrent/quantized_lstm/inputs.h"

namespace lampo::ops::quantized_lstm {

void AddSchemas(Registrar& registrar) {
  constexpr std::string_view kScales = "[directions], or [directions, 4 * hidden_size].";
  constexpr std::string_view kZeroPoints = "The codes of zero, in either of those shapes.";
  registrar.Schema(
      OpSchema("com.microsoft:DynamicQuantizeLSTM", 1)
          .Doc("LSTM with 8-bit weights. X is quantised as by DynamicQuantizeLinear, and so are "
               "the states of the batch before each step. Their products are exact.")
          .Input("X", "T", "The sequences, [steps, batch, input_size].")
          .Input("W", "T2", "Weighs the input: [directions, input_size, 4 * hidden_size].")
          .Input("R", "T2", "Weighs the state: [directions, hidden_size, 4 * hidden_size].")
          .OptionalInput("B", "T", "The biases of W, then of R: [directions, 8 * hidden_size].")
          .OptionalInput("sequence_lens", "T1", "How many steps each sequence has, [batch].")
          .OptionalInput("initial_h", "T",
                         "The first state, [directions, batch, hidden_size]; else 0.")
          .OptionalInput("initial_c", "T", "The first cell, shaped like initial_h; else 0.")
          .OptionalInput("P", "T",
                         "Weighs the cell in the first three gates: [directions, 3 * hidden_size].")
          .Input("W_scale", "T", kScales)
          .Input("W_zero_point", "T2", kZeroPoints)
          .Input("R_scale", "T", kScales)
          .Input("R_zero_point", "T2", kZeroPoints)
          .OptionalOutput("Y", "T", "Every state, [steps, directions, batch, hidden_size].")
          .OptionalOutput("Y_h", "T", "The last state, shaped like initial_h.")
          .OptionalOutput("Y_c", "T", "The last cell, shaped like initial_h.")
          .Attrs<RecurrenceAttrs>()
          .Types("T", kFloat32)
          .Types("T1", kInt32)
          .Types("T2", kInt8 | kUint8)
          .Amp(AmpPolicy::kForceFp32));
}

}  // namespace lampo::ops::quantized_lstm
