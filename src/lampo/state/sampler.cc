#include "lampo/state/sampler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "lampo/base/error.h"

namespace lampo::detail {
namespace {

constexpr float kLowest = -std::numeric_limits<float>::infinity();

// The first of the largest logits. The scan is of blocks, which the compiler vectorises.
int64_t Likeliest(std::span<const float> logits) {
  constexpr size_t kBlock = 16;
  float largest = kLowest;
  size_t best = 0;
  for (size_t first = 0; first < logits.size(); first += kBlock) {
    if (first + kBlock <= logits.size()) {
      size_t beaten = 0;
      for (size_t i = 0; i < kBlock; ++i) beaten += logits[first + i] <= largest ? 1 : 0;
      if (beaten == kBlock) continue;
    }
    for (size_t i = first; i < std::min(first + kBlock, logits.size()); ++i) {
      if (std::isnan(logits[i])) Fail("the logit of token {} is NaN", i);
      if (logits[i] > largest) largest = logits[best = i];
    }
  }
  if (largest == kLowest) Fail("the model gives every token a logit of minus infinity");
  return static_cast<int64_t>(best);
}

uint64_t SeedOf(const GenerateOptions& options) {
  if (options.seed) return *options.seed;
  std::random_device device;
  return uint64_t{device()} << 32 | device();
}

}  // namespace

Sampler::Sampler(const GenerateOptions& options)
    : temperature_(options.temperature.value_or(options.top_k != 0 || options.top_p != 1 ? 1 : 0)),
      top_k_(options.top_k),
      top_p_(options.top_p),
      random_(SeedOf(options)) {
  if (!std::isfinite(temperature_) || temperature_ < 0)
    Fail("temperature is {}, but must be finite and at least 0", temperature_);
  if (top_k_ < 0) Fail("top_k is {}, but must be positive, or 0 for all tokens", top_k_);
  if (!(top_p_ > 0 && top_p_ <= 1)) Fail("top_p is {}, but must be above 0 and at most 1", top_p_);
}

int64_t Sampler::Pick(std::span<const float> logits) {
  const int64_t best = Likeliest(logits);
  return temperature_ == 0 || std::isinf(logits[best]) ? best : Draw(logits, logits[best]);
}

int64_t Sampler::Draw(std::span<const float> logits, float largest) {
  // A total order, so that the draw does not depend on the library's sorting.
  const auto likelier = [](const Candidate& a, const Candidate& b) {
    return a.weight > b.weight || (a.weight == b.weight && a.token < b.token);
  };
  candidates_.resize(logits.size());
  for (int64_t token = 0; token < std::ssize(logits); ++token)
    candidates_[token] = {logits[token], token};
  const auto begin = candidates_.begin();
  auto end = candidates_.end();
  if (top_k_ > 0 && top_k_ < std::ssize(logits)) {
    std::partial_sort(begin, begin + top_k_, end, likelier);
    end = begin + top_k_;
  }
  double total = 0;
  for (auto each = begin; each != end; ++each)
    total += each->weight = std::exp((each->weight - largest) / temperature_);

  if (top_p_ < 1) {
    // Tokens below this weigh less than 1 - top_p together, so need no sorting.
    const double least = std::min((1 - top_p_) * total / static_cast<double>(end - begin), 1.0);
    end = std::partition(begin, end, [&](const Candidate& each) { return each.weight >= least; });
    std::sort(begin, end, likelier);
    const double wanted = top_p_ * total;
    total = 0;
    auto last = begin;
    while (last != end && total < wanted) total += (last++)->weight;
    end = last;
  }
  double left = static_cast<double>(random_() >> 11) * 0x1p-53 * total;
  int64_t token = begin->token;
  for (auto each = begin; each != end && left >= 0; ++each) {
    if (each->weight > 0) token = each->token;
    left -= each->weight;
  }
  return token;
}

}  // namespace lampo::detail
