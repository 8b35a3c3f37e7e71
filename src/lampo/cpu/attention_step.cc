// A task takes all heads through a stretch of positions. The stretches depend on the shapes alone,
// and their sums are added in order.
#include "lampo/cpu/attention_step.h"

#include <algorithm>
#include <array>
#include <bit>

#include "lampo/cpu/attention_rows.h"
#include "lampo/cpu/elementwise.h"
#include "lampo/cpu/micro_kernel.h"
#include "lampo/cpu/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/attention_step.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

using D = hn::ScalableTag<float>;
using V = hn::Vec<D>;
constexpr D d;

constexpr int kKeysTogether = 4;

// Calls body.operator()<count>(key, head, row, ahead) for each few keys and each query head.
// `ahead` is where the first head of a group should fetch from, in floats from the row; the others
// get 0.
template <class Body>
HWY_INLINE void ForKeysAndHeads(const AttentionArgs& args, const HeadRows<const float>& rows,
                                int64_t item, Extent keys, const Body& body) {
  // Far enough to cover the memory's latency, and near enough to stay in the level-1 cache.
  constexpr int64_t kLongRow = 512;
  const int64_t ahead = rows.row_stride * kKeysTogether * (rows.row_stride < kLongRow ? 2 : 1);
  const int64_t group = args.heads / args.key_heads;
  const auto all_heads = [&]<int kCount>(int64_t key) HWY_ATTR {
    const int64_t distance = key + int64_t{3} * kKeysTogether <= args.keys ? ahead : 0;
    for (int64_t key_head = 0, head = 0; key_head < args.key_heads; ++key_head) {
      for (int64_t member = 0; member < group; ++member, ++head) {
        body.template operator()<kCount>(key, head, rows.Row(item, key_head, key),
                                         member == 0 ? distance : 0);
      }
    }
  };
  int64_t key = keys.begin;
  for (; key + kKeysTogether <= keys.end(); key += kKeysTogether)
    all_heads.template operator()<kKeysTogether>(key);
  for (; key < keys.end(); ++key) all_heads.template operator()<1>(key);
}

template <int kCount>
HWY_INLINE void FetchAhead(const float* row, int64_t stride, int64_t size, int64_t ahead) {
  constexpr int64_t kLineFloats = 16;
  for (int64_t i = 0; ahead != 0 && i < size; i += kLineFloats) {
    LAMPO_UNROLLED for (int k = 0; k < kCount; ++k)
        __builtin_prefetch(row + ahead + k * stride + i);
  }
}

// products[head, key - keys.begin] = query[head] . key[head, key]
void MultiplyByKeysImpl(const AttentionArgs& args, int64_t item, Extent keys, float* products,
                        int64_t product_stride) {
  const int64_t stride = args.key.row_stride;
  const int64_t size = args.head_size;
  const auto dot = [&]<int kCount>(int64_t key, int64_t head, const float* row,
                                   int64_t ahead) HWY_ATTR {
    FetchAhead<kCount>(row, stride, size, ahead);
    const float* query = args.query.Row(item, head, 0);
    V sums[kCount];
    LAMPO_UNROLLED for (int k = 0; k < kCount; ++k) sums[k] = hn::Zero(d);
    for (int64_t i = 0; i < size; i += kLanesOf<D>) {
      const V q = hn::LoadU(d, query + i);
      LAMPO_UNROLLED for (int k = 0; k < kCount; ++k) {
        sums[k] = hn::MulAdd(q, hn::LoadU(d, row + k * stride + i), sums[k]);
      }
    }
    float* to = products + head * product_stride + (key - keys.begin);
    LAMPO_UNROLLED for (int k = 0; k < kCount; ++k) to[k] = hn::GetLane(hn::SumOfLanes(d, sums[k]));
  };
  ForKeysAndHeads(args, args.key, item, keys, dot);
}

// sums[head] += weights[head, key - keys.begin] * value[head, key]
void AddValuesImpl(const AttentionArgs& args, int64_t item, Extent keys, const float* weights,
                   int64_t weight_stride, float* sums) {
  const int64_t stride = args.value.row_stride;
  const int64_t size = args.value_size;
  const auto add = [&]<int kCount>(int64_t key, int64_t head, const float* row,
                                   int64_t ahead) HWY_ATTR {
    FetchAhead<kCount>(row, stride, size, ahead);
    V factors[kCount];
    LAMPO_UNROLLED for (int k = 0; k < kCount; ++k) {
      factors[k] = hn::Set(d, weights[head * weight_stride + (key - keys.begin) + k]);
    }
    float* to = sums + head * size;
    for (int64_t i = 0; i < size; i += kLanesOf<D>) {
      V sum = hn::LoadU(d, to + i);
      LAMPO_UNROLLED for (int k = 0; k < kCount; ++k) {
        sum = hn::MulAdd(factors[k], hn::LoadU(d, row + k * stride + i), sum);
      }
      hn::StoreU(sum, d, to + i);
    }
  };
  ForKeysAndHeads(args, args.value, item, keys, add);
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(MultiplyByKeysImpl);
HWY_EXPORT(AddValuesImpl);

namespace {

constexpr int64_t kScoreFloats = 48 << 10;
constexpr int64_t kSumFloats = 48 << 10;
static_assert((kScoreFloats + kSumFloats) * sizeof(float) <= kAttentionScratch);
constexpr int64_t kMostHeads = 256;
// Each stretch has sums of its own to clear and to add.
constexpr int64_t kShortestStretch = 48;
constexpr int64_t kMostStretches = 16;

// One item of the batch. Its keys are taken in blocks whose scores fit the scratch memory.
class QueryStep {
 public:
  QueryStep(const AttentionArgs& args, int64_t item, ThreadPool& pool, float* scratch)
      : args_(args),
        item_(item),
        pool_(pool),
        block_keys_(kScoreFloats / args.heads / kMaxLanes * kMaxLanes),
        score_stride_(std::min(block_keys_, RoundUp(args.keys, kMaxLanes))),
        sum_count_(args.heads * args.value_size),
        scores_(scratch),
        sums_(scratch + kScoreFloats) {}

  bool Run() {
    std::fill_n(sums_, sum_count_, 0.0f);
    for (int64_t block = 0; block * block_keys_ < args_.keys; ++block)
      Attend(FixedPart(args_.keys, block_keys_, block));
    for (int64_t head = 0; head < args_.heads; ++head) {
      if (!(softmaxes_[head].sum > 0)) return false;
      ScaleSums(sums_ + head * args_.value_size, 1 / softmaxes_[head].sum, args_.value_size,
                args_.output.Row(item_, head, 0));
    }
    return true;
  }

 private:
  void Attend(Extent keys) {
    // A power of two shares out evenly among the usual numbers of threads.
    const int64_t most = std::min(kMostStretches, kSumFloats / sum_count_ - 1);
    const uint64_t wanted = std::clamp<int64_t>(keys.size / kShortestStretch, 1, most);
    const EvenParts stretches(keys.size, static_cast<int64_t>(std::bit_floor(wanted)));
    const auto keys_of = [&](int64_t task) {
      return Extent{keys.begin + stretches[task].begin, stretches[task].size};
    };
    RunMatrixTasks(stretches.count(), pool_, nullptr, 0, [&](int64_t task, float*) {
      HWY_DYNAMIC_DISPATCH(MultiplyByKeysImpl)
      (args_, item_, keys_of(task), scores_ + stretches[task].begin, score_stride_);
    });
    const EvenParts strips = StripsOf(args_.heads);
    RunMatrixTasks(strips.count(), pool_, nullptr, 0,
                   [&](int64_t task, float*) { Weigh(strips[task], keys); });
    RunMatrixTasks(stretches.count(), pool_, nullptr, 0, [&](int64_t task, float*) {
      float* own = sums_ + (task + 1) * sum_count_;
      std::fill_n(own, sum_count_, 0.0f);
      HWY_DYNAMIC_DISPATCH(AddValuesImpl)
      (args_, item_, keys_of(task), scores_ + stretches[task].begin, score_stride_, own);
    });
    for (int64_t task = 0; task < stretches.count(); ++task)
      Binary(BinaryOp::kAdd, sums_, sums_ + (task + 1) * sum_count_, sums_, sum_count_);
  }

  void Weigh(Extent heads, Extent keys) {
    const ScoreFill& fill = args_.fill;
    const bool fills = fill.condition.data != nullptr;
    for (int64_t head = heads.begin; fills && head < heads.end(); ++head) {
      ScaleOrFill(scores_ + head * score_stride_, keys.size, args_.scale,
                  fill.condition.Row(item_, head, 0) + keys.begin, fill.where, fill.score);
    }
    const float* mask = nullptr;
    if (args_.mask.data != nullptr) {
      mask =
          args_.mask.Row(item_, heads.begin, 0) + (args_.mask_repeats_along_keys ? 0 : keys.begin);
    }
    WeighKeys({.rows = heads.size,
               .keys = keys.size,
               .scores = scores_ + heads.begin * score_stride_,
               .score_stride = score_stride_,
               .scale = fills ? 1.0f : args_.scale,
               .mask = mask,
               .mask_stride = args_.mask.head_stride,
               .mask_repeats = args_.mask_repeats_along_keys,
               .softmaxes = &softmaxes_[heads.begin],
               .sums = sums_ + heads.begin * args_.value_size,
               .sum_stride = args_.value_size});
  }

  const AttentionArgs& args_;
  int64_t item_;
  ThreadPool& pool_;
  int64_t block_keys_;
  int64_t score_stride_;
  int64_t sum_count_;
  float* scores_;
  /// The totals, and then those of each stretch.
  float* sums_;
  std::array<RunningSoftmax, kMostHeads> softmaxes_;
};

}  // namespace

bool AttendOneQuery(const AttentionArgs& args, ThreadPool& pool, std::byte* scratch) {
  const auto by_position = [&](const HeadRows<const float>& rows, int64_t size) {
    return size > 0 && size % VectorWidth() == 0 &&
           (args.key_heads == 1 || rows.head_stride < rows.row_stride);
  };
  // With few keys for each item, threads are better shared out by item.
  if (args.queries != 1 || args.keys < (args.batch > 1 ? kShortestStretch * kMostStretches : 1) ||
      args.heads > kMostHeads || 2 * args.heads * args.value_size > kSumFloats ||
      args.fill.repeats_along_keys || !by_position(args.key, args.head_size) ||
      !by_position(args.value, args.value_size)) {
    return false;
  }
  for (int64_t item = 0; item < args.batch; ++item) {
    if (!QueryStep(args, item, pool, reinterpret_cast<float*>(scratch)).Run()) return false;
  }
  return true;
}

}  // namespace lampo::cpu
#endif
