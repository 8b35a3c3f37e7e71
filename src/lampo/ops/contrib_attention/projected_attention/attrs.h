// The attributes of onnxruntime's Attention, and the places of its inputs and outputs.
#pragma once

#include "lampo/ops/contrib_attention/head_steps/attrs.h"

namespace lampo::ops {

struct ProjectedAttentionAttrs : MultiHeadAttrs {
  std::vector<int64_t> widths;
  bool rotates = false;
  bool shares_buffer = false;

  void Visit(AttrVisitor& visit) {
    MultiHeadAttrs::Visit(visit);
    const bool quantized = visit.op_type() == "QAttention";
    if (!quantized) {
      visit("qkv_hidden_sizes", widths,
            "How many columns of the weights make Q, K and V; a third each if absent.");
    }
    visit("do_rotary", rotates, "Only 0 is supported.");
    visit("past_present_share_buffer", shares_buffer, "Only 0 is supported.");
    if (!quantized)
      visit.Ignored("rotary_embedding_dim", AttrType::kInt, "It goes with do_rotary.");
  }
};

namespace projected_attention {

inline constexpr std::string_view kKey = "com.microsoft:Attention";

enum Input : uint8_t { kX, kWeights, kBias, kMask, kPast, kScoreBias, kPastLength };
enum Output : uint8_t { kY, kPresent };

/// Where the inputs that follow the bias stand, which differs in the quantised form. A place may be
/// beyond the last input.
struct Places {
  int mask = kMask;
  int past = kPast;
  int score_bias = kScoreBias;
};

}  // namespace projected_attention
}  // namespace lampo::ops
