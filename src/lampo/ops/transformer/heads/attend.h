// Scaled dot-product attention with everything that the standard operators can ask of it.
#pragma once

#include <cstdint>
#include <optional>

#include "lampo/cpu/attention.h"
#include "lampo/op/growing_cache.h"
#include "lampo/op/kernel.h"

namespace lampo::ops {

/// The rows of a tensor that is [batch, heads, sequence, size] or [batch, sequence, heads * size],
/// or of a copy of it at `data`.
template <typename T>
cpu::HeadRows<T> RowsByHead(T* data, const Shape& shape, int64_t heads) {
  const int64_t batch_stride = ElementCount(shape, 1, shape.size());
  if (shape.size() == 3) return {data, batch_stride, shape[2] / heads, shape[2]};
  return {data, batch_stride, shape[2] * shape[3], shape[3]};
}

/// The rows of a past or a present that ends in [batch, heads, positions, size], or of a copy of it
/// at `data`.
template <typename T>
cpu::HeadRows<T> CacheRows(T* data, const Tensor& cache) {
  const int axis = cache.rank() - 2;
  const Shape strides = detail::CacheStrides(cache, axis);
  return {data, strides[axis - 2], strides[axis - 1], strides[axis]};
}

/// The steps that scores go through, in order.
enum class ScoreStage : uint8_t { kScaled, kCapped, kMasked, kWeights };

/// All but the tensors.
struct AttendOptions {
  int64_t batch = 0;
  int64_t heads = 0;
  int64_t key_heads = 0;
  int64_t queries = 0;
  int64_t keys = 0;
  int64_t head_size = 0;
  int64_t value_size = 0;
  double scale = 1;
  double softcap = 0;  // none unless positive
  /// If it is narrower than the tensors, scores and weights are rounded to it.
  std::optional<DataType> softmax_type;

  /// Keys from here on are hidden, and the mask need not cover them.
  int64_t key_limit = INT64_MAX;
  /// Optional: how many keys each batch item has, from 0 to `keys`. The queries end with them.
  const int64_t* lengths = nullptr;
  /// The queries are padded as the keys are, so they start at `first_position` despite `lengths`.
  bool padded_queries = false;
  /// Without `lengths`, the position among the keys of the first query.
  int64_t first_position = 0;
  /// How many keys before and after its own position a query sees; all if negative.
  int64_t look_back = -1;
  int64_t look_ahead = -1;
  bool mask_repeats_along_keys = false;
  ScoreStage reported_stage = ScoreStage::kScaled;
};

template <typename T>
struct AttendTensors {
  cpu::HeadRows<const T> query;
  cpu::HeadRows<const T> key;
  cpu::HeadRows<const T> value;
  cpu::HeadRows<T> output;
  cpu::HeadRows<const T> mask;  // optional addends
  /// Optional: for each head, the score of one more key, which every query sees and whose value is
  /// 0.
  const T* sinks = nullptr;
  T* reported = nullptr;  // optional: [batch, heads, queries, keys]
};

/// Computes the attention in float or double. A query that sees no key gives zeros. Takes the
/// scratch memory that AttendScratch declares.
template <typename T>
void Attend(const AttendOptions& options, const AttendTensors<T>& tensors, RuntimeContext& rt);

/// Replaces a row by its softmax, or by zeros if it holds nothing but minus infinity.
template <typename T>
void SoftmaxOrZeros(T* row, int64_t count);

/// `scale` if it is given, else 1 / sqrt(head_size).
double AttentionScale(std::optional<float> scale, int64_t head_size);

}  // namespace lampo::ops
