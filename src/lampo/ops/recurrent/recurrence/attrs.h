// The attributes of RNN, GRU and LSTM, and the places of their inputs and outputs.
#pragma once

#include "lampo/op/attr_visitor.h"

namespace lampo::ops {

struct RecurrenceAttrs {
  enum class Cell : uint8_t { kRnn, kGru, kLstm };
  enum class Direction : uint8_t { kForward, kReverse, kBidirectional, kMisspeltForward };

  Cell cell = Cell::kRnn;  // follows from the operator
  Direction direction = Direction::kForward;
  std::optional<int64_t> hidden_size;
  std::vector<std::string> activations;
  std::vector<float> activation_alpha;
  std::vector<float> activation_beta;
  std::optional<float> clip;
  int64_t layout = 0;
  bool input_forget = false;
  bool linear_before_reset = false;
  bool output_sequence = false;

  void Visit(AttrVisitor& visit) {
    if (visit.op_type() == "GRU") cell = Cell::kGru;
    const bool quantized = visit.op_type() == "DynamicQuantizeLSTM";
    if (visit.op_type() == "LSTM" || quantized) cell = Cell::kLstm;
    VisitDirection(visit);
    VisitActivations(visit);
    visit("hidden_size", hidden_size, "The length of a state; if absent, R tells it.");
    visit("clip", clip, "Limits each gate's sum to [-clip, clip] before its activation.");
    if (visit.version() < 7 && !quantized) {
      visit("output_sequence", output_sequence, "No effect: Y is computed if the node names it.");
    }
    if (visit.version() >= 14) {
      visit("layout", layout, "1 makes the batch the first axis of X, Y and the states.");
    }
    if (cell == Cell::kLstm) {
      visit("input_forget", input_forget, "Whether the forget gate is 1 minus the input gate.");
    }
    if (cell == Cell::kGru && visit.version() >= 3) {
      visit("linear_before_reset", linear_before_reset,
            "Whether the reset gate scales the state's product with R, rather than the state.");
    }
  }

  int directions() const { return direction == Direction::kBidirectional ? 2 : 1; }
  int gates() const { return cell == Cell::kLstm ? 4 : cell == Cell::kGru ? 3 : 1; }

 private:
  void VisitDirection(AttrVisitor& visit) {
    constexpr std::string_view kDoc = "The order in which the steps are taken.";
    if (cell == Cell::kGru && visit.version() == 1) {
      // The standard misspells this version's default.
      direction = Direction::kMisspeltForward;
      visit.Choice("direction", direction, {"forward", "reverse", "bidirectional", "foward"}, kDoc);
    } else {
      visit.Choice("direction", direction, {"forward", "reverse", "bidirectional"}, kDoc);
    }
  }

  void VisitActivations(AttrVisitor& visit) {
    if (cell == Cell::kRnn && activations.empty()) activations = {"Tanh", "Tanh"};
    visit("activations", activations,
          "The functions of each direction in turn: Relu, Tanh, Sigmoid, Affine, LeakyRelu, "
          "ThresholdedRelu, ScaledTanh, HardSigmoid, Elu, Softsign or Softplus.");
    visit("activation_alpha", activation_alpha, "One for each function that has an alpha.");
    visit("activation_beta", activation_beta, "One for each function that has a beta.");
  }
};

namespace recurrence {

enum Input : uint8_t { kX, kW, kR, kBias, kLengths, kInitialHidden, kInitialCell, kPeepholes };
enum Output : uint8_t { kY, kFinalHidden, kFinalCell };

}  // namespace recurrence
}  // namespace lampo::ops
