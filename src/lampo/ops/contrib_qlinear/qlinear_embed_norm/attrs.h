// QEmbedLayerNormalization's attribute, and the places of the inputs that its float form lacks.
#pragma once

#include "lampo/ops/contrib/embed_norm/attrs.h"

namespace lampo::ops::qlinear_embed_norm {

struct QEmbedNormAttrs {
  float epsilon = 1e-12f;

  void Visit(AttrVisitor& visit) {
    visit("epsilon", epsilon, "Added under the square root, to keep it from zero.");
  }
};

inline constexpr std::string_view kKey = "com.microsoft:QEmbedLayerNormalization";

/// After the mask come the scales of the inputs from kWords to kBeta, and then their zero points.
constexpr int ScaleOf(int input) { return input + (embed_norm::kMask + 1 - embed_norm::kWords); }
constexpr int ZeroPointOf(int input) {
  return ScaleOf(input) + (embed_norm::kBeta + 1 - embed_norm::kWords);
}

}  // namespace lampo::ops::qlinear_embed_norm
