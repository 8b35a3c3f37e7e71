// Works out which outputs of a model are its inputs in the next run, and how those start.
#pragma once

#include <vector>

#include "lampo/runtime/session_parts.h"
#include "lampo/state/state_runner.h"

namespace lampo::detail {

/// The outputs that extend an input, and those whose names say "present" for an input's "past".
std::vector<StateLink> FindLinks(const SessionParts& session);

/// Throws unless the output could be the input: tensors of numbers, of one type and rank.
void CheckLink(const SessionParts& session, const StateLink& link);

/// What inference knows of an output, in the symbols of the inputs.
const SymTensor& InferredOutput(const SessionParts& session, int output);

/// The axis of a linked input along which it grows; -1 if none is seen to.
int GrowingAxis(const SessionParts& session, const StateLink& link);

}  // namespace lampo::detail
