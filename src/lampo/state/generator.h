// Continues a sequence of token ids with a decoder that has a key-value cache.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "lampo/runtime/session.h"

namespace lampo {

struct GenerateOptions {
  int64_t max_new_tokens = 64;
  /// Divides the logits; 0 takes the likeliest token. Unset, it is 1 with top_k or top_p, else 0.
  std::optional<double> temperature;
  /// Draws from this many of the likeliest tokens; 0 for all.
  int64_t top_k = 0;
  /// Draws from the fewest of those whose probabilities sum to this.
  double top_p = 1;
  /// Makes the draws repeatable.
  std::optional<uint64_t> seed;
  /// The sequence ends after any of these, which is the last that is given.
  std::vector<int64_t> stop_tokens;
};

/// One sequence. After the prompt, a token costs no allocation and no copy of the cache; see
/// docs/generation.md for the models that it takes.
///
/// One thread uses a generator at a time; a session may have any number, and must outlive them.
class Generator {
 public:
  /// Throws if the model is not a decoder, or if the prompt or an option does not suit it.
  Generator(const Session& session, std::span<const int64_t> input_ids,
            const GenerateOptions& options = {});
  Generator(Generator&& other) noexcept;
  Generator& operator=(Generator&& other) noexcept;
  ~Generator();

  /// The next token, or nothing at the end. The first call reads the prompt. A call that throws may
  /// be made again.
  std::optional<int64_t> Next(const RunOptions& options = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Returns the new tokens. `on_token`, if given, gets each as it comes, and returns false to stop.
std::vector<int64_t> Generate(const Session& session, std::span<const int64_t> input_ids,
                              const GenerateOptions& options = {},
                              const std::function<bool(int64_t)>& on_token = {});

}  // namespace lampo
