// Picks a token from a row of logits.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "lampo/state/generator.h"

namespace lampo::detail {

class Sampler {
 public:
  /// Throws if an option is out of its range.
  explicit Sampler(const GenerateOptions& options);

  /// Throws if a logit is NaN or none is above minus infinity. It allocates only the first time.
  int64_t Pick(std::span<const float> logits);

 private:
  struct Candidate {
    double weight;
    int64_t token;
  };

  int64_t Draw(std::span<const float> logits, float largest);

  double temperature_;
  int64_t top_k_;
  double top_p_;
  std::mt19937_64 random_;
  std::vector<Candidate> candidates_;
};

}  // namespace lampo::detail
