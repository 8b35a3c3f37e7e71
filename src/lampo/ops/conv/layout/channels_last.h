// Moves images to and from the channels-last layout, for rewrite rules.
//
// A rule wraps its channels-last operator in two Transposes. The clean-up rules push those through
// element-wise nodes until they meet and cancel, which leaves a whole network in one layout.
#pragma once

#include <optional>

#include "lampo/passes/rewriter.h"

namespace lampo::ops {

/// Add a Transpose of an image whose rank is known and at least 3.
ValueId ToChannelsLast(Rewriter& rw, ValueId image);
ValueId ToChannelsFirst(Rewriter& rw, ValueId image);

/// The channels-last image of this type of which `image` is the Transpose, or kNoValue.
ValueId ChannelsLastSource(const Rewriter& rw, ValueId image, DataType type = kFloat32);

/// One number for each channel, if `value` is a finite constant that broadcasts to the
/// channels-last `image` and varies along no other axis. A value that is left out gives
/// `otherwise`.
std::optional<Tensor> PerChannel(const Rewriter& rw, ValueId value, const SymShape& image,
                                 float otherwise = 0);

/// Changes x * scale + bias into the same times `operand`, or plus it. False if that overflows.
bool ComposeChannelMap(bool multiplies, const Tensor& operand, Tensor& scale, Tensor& bias);

}  // namespace lampo::ops
