// Changes a model in ways that mostly leave it readable, so that operators meet the change.
#pragma once

#include "fuzz/random.h"
#include "lampo/proto/messages.h"

namespace lampo::fuzz {

/// Makes one change, or a few: to attributes, tensors, declared types, opsets, operators or wiring.
void MutateModel(ModelProto& model, Random& random);

/// Adds the nodes of another model, with one of its inputs reading an output of this one.
void Append(ModelProto& model, ModelProto other, Random& random);

}  // namespace lampo::fuzz
