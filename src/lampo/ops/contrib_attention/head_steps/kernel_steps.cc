#include <algorithm>

#include "lampo/base/error.h"
#include "lampo/cpu/elementwise.h"
#include "lampo/cpu/grain.h"
#include "lampo/ops/contrib_attention/head_steps/steps.h"
#include "lampo/ops/transformer/heads/rotate.h"

namespace lampo::ops {
namespace {

// One query's addends. A mask of rank 1 holds each item's end, and then perhaps each one's start.
void FillPaddingRow(const Tensor& mask, const AttendOptions& options, int64_t item, int64_t query,
                    float masked_score, float* row) {
  const auto* values = mask.Data<int32_t>();
  if (mask.rank() == 1) {
    const int64_t begin = mask.size() == 2 * options.batch ? values[options.batch + item] : 0;
    for (int64_t key = 0; key < options.keys; ++key) {
      row[key] = begin <= key && key < values[item] ? 0 : masked_score;
    }
  } else if (mask.dim(-1) != options.keys) {
    // One number for all keys moves every score alike, which the softmax undoes.
    std::fill_n(row, options.keys, 0.0f);
  } else {
    if (mask.dim(0) == 1) item = 0;
    values += (mask.rank() == 3 ? item * options.queries + query : item) * options.keys;
    for (int64_t key = 0; key < options.keys; ++key) row[key] = values[key] > 0 ? 0 : masked_score;
  }
}

}  // namespace

void CopyHeads(const HeadExtent& extent, ConstHeads from, cpu::HeadRows<float> to, ThreadPool& pool,
               const float* bias) {
  if (extent.count() == 0 || (from.data == to.data && bias == nullptr)) return;
  const int64_t size = extent.size;
  const bool whole = bias == nullptr && from.row_stride == size && to.row_stride == size;
  const auto copy = [&](int64_t begin, int64_t end, int) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t head = task % extent.heads;
      const float* x = from.Row(task / extent.heads, head, 0);
      float* y = to.Row(task / extent.heads, head, 0);
      if (whole) {
        std::copy_n(x, extent.rows * size, y);
        continue;
      }
      for (int64_t row = 0; row < extent.rows; ++row, x += from.row_stride, y += to.row_stride) {
        if (bias == nullptr) {
          std::copy_n(x, size, y);
        } else {
          cpu::Binary(cpu::BinaryOp::kAdd, x, bias + head * size, y, size);
        }
      }
    }
  };
  pool.ParallelRanges(extent.batch * extent.heads, cpu::GrainFor(extent.rows * size), copy);
}

HeadHistory HistoryOf(RuntimeContext& rt, int past, int present, int half) {
  const auto rows = [&](auto* data, const Tensor& cache) {
    if (half != 0 && cache.size() > 0) data += detail::CacheStrides(cache, cache.rank() - 2)[0];
    return CacheRows(data, cache);
  };
  HeadHistory history;
  if (const Tensor* cache = rt.OptionalInput(past)) {
    history.past = rows(cache->Data<float>(), *cache);
    history.past_rows = cache->dim(-2);
  }
  if (Tensor* cache = rt.OptionalOutput(present))
    history.present = rows(cache->MutableData<float>(), *cache);
  return history;
}

ConstHeads AfterPast(RuntimeContext& rt, const HeadExtent& extent, ConstHeads fresh,
                     const HeadHistory& history) {
  if (history.bias == nullptr && history.past_rows == 0 && history.present.data == nullptr)
    return fresh;
  const HeadExtent past{extent.batch, extent.heads, history.past_rows, extent.size};
  const HeadExtent all{extent.batch, extent.heads, past.rows + extent.rows, extent.size};
  const auto joined =
      history.present.data != nullptr ? history.present : all.Dense(rt.Scratch<float>(all.count()));
  CopyHeads(past, history.past, joined, rt.pool());
  CopyHeads(extent, fresh, HeadsFrom(joined, 0, 0, past.rows), rt.pool(), history.bias);
  return ReadOnly(joined);
}

void RotateHeads(const HeadExtent& extent, const Rotation& rotation, ConstHeads from,
                 cpu::HeadRows<float> to, ThreadPool& pool) {
  const int64_t positions = rotation.cosines.dim(0);
  const int64_t pairs = rotation.cosines.dim(1);
  const auto rotate = rotation.interleaved ? RotatePairs<true> : RotatePairs<false>;
  const auto run = [&](int64_t begin, int64_t end, int) {
    for (int64_t token = begin; token < end; ++token) {
      const int64_t item = token / extent.rows;
      const int64_t row = token % extent.rows;
      const int64_t position = rotation.position(item, row);
      if (position < 0 || position >= positions) {
        Fail("a token is at position {}, but cos_cache has only {} rows", position, positions);
      }
      const float* cosines = rotation.cosines.Data<float>() + position * pairs;
      const float* sines = rotation.sines.Data<float>() + position * pairs;
      for (int64_t head = 0; head < extent.heads; ++head) {
        const float* x = from.Row(item, head, row);
        float* y = to.Row(item, head, row);
        rotate(x, cosines, sines, pairs, y);
        std::copy(x + 2 * pairs, x + extent.size, y + 2 * pairs);
      }
    }
  };
  pool.ParallelRanges(extent.batch * extent.rows, cpu::GrainFor(extent.heads * extent.size), run);
}

ConstHeads ScoreBias(const RuntimeContext& rt, int bias) {
  if (!rt.HasInput(bias)) return {};
  const Shape strides = BroadcastStrides(rt.Input(bias).shape(), 4);
  return {rt.Input(bias).Data<float>(), strides[0], strides[1], strides[2]};
}

ConstHeads ScoreAddends(RuntimeContext& rt, const AttendOptions& options, int mask,
                        float masked_score, int bias) {
  const ConstHeads biases = ScoreBias(rt, bias);
  if (!rt.HasInput(mask)) return biases;
  const bool biased = rt.HasInput(bias);
  const bool by_query = biased || rt.Input(mask).rank() == 3;
  const HeadExtent extent{options.batch, biased ? rt.Input(bias).dim(1) : 1,
                          by_query ? options.queries : 1, options.keys};
  cpu::HeadRows<float> addends = extent.Dense(rt.Scratch<float>(extent.count()));
  const auto fill = [&](int64_t begin, int64_t end, int) {
    for (int64_t index = begin; index < end; ++index) {
      const int64_t query = index % extent.rows;
      const int64_t head = index / extent.rows % extent.heads;
      const int64_t item = index / extent.rows / extent.heads;
      float* row = addends.Row(item, head, query);
      FillPaddingRow(rt.Input(mask), options, item, query, masked_score, row);
      if (biased)
        cpu::Binary(cpu::BinaryOp::kAdd, row, biases.Row(item, head, query), row, options.keys);
    }
  };
  rt.pool().ParallelRanges(extent.batch * extent.heads * extent.rows, cpu::GrainFor(options.keys),
                           fill);
  if (extent.heads == 1) addends.head_stride = 0;
  if (!by_query) addends.row_stride = 0;
  return ReadOnly(addends);
}

}  // namespace lampo::ops
