// What each input and output of a decoder is for, by the conventions of the exporters.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lampo/state/state_runner.h"

namespace lampo::detail {

struct DecoderPorts {
  enum class Role : uint8_t {
    kTokens,     // [1, new]
    kMask,       // [1, all], of ones
    kPositions,  // [1, new] or [new]
    kHasPast,    // chooses the branch of a model that has one for the prompt
    kOne,        // how many positions get logits
  };
  struct Fed {
    int input;
    Role role;
    int rank;
  };

  /// Throws kInvalidArgument unless the model is a decoder with a cache.
  explicit DecoderPorts(const SessionParts& session);

  std::vector<Fed> fed;
  /// The caches, and last the logits.
  std::vector<StateLink> links;
  /// For each cache, its shape for one sequence with no past.
  std::vector<Shape> empty_shapes;
  /// The model for one sequence, with logits for its last position.
  GraphForm form;
  std::optional<int64_t> vocabulary;
  /// Whether the model takes only one token in a run.
  bool one_at_a_time = false;
};

}  // namespace lampo::detail
