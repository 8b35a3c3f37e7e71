// Does to a model what its users would: checks it, infers its shapes, opens it and runs it.
#pragma once

#include <cstdint>
#include <optional>

#include "lampo/proto/messages.h"

namespace lampo::fuzz {

/// How far a model got. Each is a proper outcome for a damaged one.
enum class Outcome : uint8_t { kUnreadable, kNotOpened, kRunRefused, kTimedOut, kRan };

struct ExerciseLimits {
  std::optional<int64_t> memory_limit;
  double seconds_per_run = 1;
};

/// Takes the plain path and the optimised one, and returns how far the latter got. An initializer
/// that is also an input is taken out and fed, so that one file holds a model and its data. Other
/// inputs are made up.
Outcome Exercise(ModelProto model, const ExerciseLimits& limits);

}  // namespace lampo::fuzz
