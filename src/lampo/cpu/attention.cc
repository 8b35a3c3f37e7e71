// A task takes a block of one head's queries through the keys, a block at a time. Each strip of
// queries is multiplied by the keys, weighed, and multiplied by the values while its scores are in
// the level-1 cache. Only the blocks of keys affect rounding, and they depend on the shapes alone.
#include "lampo/cpu/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/cpu/attention_rows.h"
#include "lampo/cpu/attention_step.h"
#include "lampo/cpu/matrix_task.h"
#include "lampo/cpu/micro_kernel.h"
#include "lampo/cpu/packed_matrix.h"
#include "lampo/cpu/scratch.h"

namespace lampo::cpu {
namespace {

// The packed keys and values of a block, and the sums of a task, share the level-2 cache.
constexpr int64_t kKeyValueFloats = 48 << 10;
constexpr int64_t kSumFloats = 40 << 10;
constexpr int64_t kMaxBlockKeys = 256;
constexpr int64_t kScoreStride = kMaxBlockKeys + kMaxLanes;
static_assert((kKeyValueFloats + kSumFloats + kStripRows * kScoreStride) * sizeof(float) <=
              kAttentionScratch);
static_assert(2 * kMaxAttentionHeadSize * kMaxLanes <= kKeyValueFloats);

// Every task packs the keys and values, which takes as long as about 20 queries do.
constexpr int64_t kMaxBlockQueries = 100 * kStripRows;
constexpr int64_t kMinBlockQueries = 8 * kStripRows;

struct AttentionBlocking {
  AttentionBlocking(const AttentionArgs& args, const ThreadPool& pool)
      : value_width(PanelWidth(args.value_size)),
        sum_stride(RoundUp(args.value_size, value_width)),
        few_queries(args.queries <= kMaxDotRows) {
    // Whole panels on every instruction set, or else a single narrower one.
    const int64_t fitting = kKeyValueFloats / (args.head_size + sum_stride);
    const int64_t unit = fitting >= kMaxPanelWidth ? kMaxPanelWidth : kMaxLanes;
    keys = std::min(fitting / unit * unit, kMaxBlockKeys);
    key_width = PanelWidth(std::min(keys, args.keys));

    // More tasks pack the keys more often, so they are only cut until the threads are even.
    query_blocks = DivideRoundUp(args.queries, std::min(kSumFloats / sum_stride, kMaxBlockQueries));
    const int64_t heads = args.batch * args.heads;
    while (heads * query_blocks < TasksWanted(pool) && heads * query_blocks % pool.size() != 0 &&
           args.queries / (query_blocks + 1) >= kMinBlockQueries) {
      ++query_blocks;
    }
  }

  int64_t value_width;  // of a panel
  int64_t sum_stride;
  bool few_queries;  // too few to repay packing
  int64_t keys = 0;  // of a block
  int64_t key_width = 0;
  int64_t query_blocks = 0;
};

class AttentionTask {
 public:
  AttentionTask(const AttentionArgs& args, const AttentionBlocking& blocking, int64_t task,
                float* scratch)
      : args_(args),
        blocking_(blocking),
        batch_(task / blocking.query_blocks / args.heads),
        head_(task / blocking.query_blocks % args.heads),
        key_head_(head_ / (args.heads / args.key_heads)),
        queries_(EvenParts(args.queries, blocking.query_blocks)[task % blocking.query_blocks]),
        packed_keys_(scratch),
        packed_values_(scratch + blocking.keys * args.head_size),
        sums_(scratch + kKeyValueFloats),
        scores_(sums_ + kSumFloats) {}

  void Run() {
    std::array<RunningSoftmax, kMaxBlockQueries> softmaxes;
    std::fill_n(sums_, queries_.size * blocking_.sum_stride, 0.0f);
    const EvenParts strips = StripsOf(queries_.size);
    for (int64_t block = 0; block * blocking_.keys < args_.keys; ++block) {
      LoadKeys(FixedPart(args_.keys, blocking_.keys, block));
      for (int64_t s = 0; s < strips.count(); ++s) {
        Attend(strips[s], &softmaxes[strips[s].begin]);
      }
    }
    WriteOutputs(softmaxes.data());
  }

 private:
  void WriteOutputs(const RunningSoftmax* softmaxes) const {
    const bool zeros = args_.zero_fully_masked_rows || args_.keys == 0;
    const float* weightless = nullptr;  // the first output whose weights all became zero
    for (int64_t i = 0; i < queries_.size; ++i) {
      float* output = args_.output.Row(batch_, head_, queries_.begin + i);
      if (zeros && softmaxes[i].sum == 0) {
        std::fill_n(output, args_.value_size, 0.0f);
      } else if (args_.zero_nan_weights && !(softmaxes[i].sum > 0)) {
        if (weightless == nullptr) {
          SumWithZeroWeights(output);
          weightless = output;
        } else {
          std::copy_n(weightless, args_.value_size, output);
        }
      } else {
        ScaleSums(sums_ + i * blocking_.sum_stride, 1 / softmaxes[i].sum, args_.value_size, output);
      }
    }
  }

  // Zero, except in a column of the values that holds an infinity or NaN.
  void SumWithZeroWeights(float* output) const {
    std::fill_n(output, args_.value_size, 0.0f);
    for (int64_t key = 0; key < args_.keys; ++key) {
      const float* value = args_.value.Row(batch_, key_head_, key);
      for (int64_t j = 0; j < args_.value_size; ++j) output[j] += 0.0f * value[j];
    }
  }

  bool fills() const { return args_.fill.condition.data != nullptr; }

  const float* Query(int64_t row) const {
    return args_.query.Row(batch_, head_, queries_.begin + row);
  }
  const float* Keys() const { return args_.key.Row(batch_, key_head_, keys_.begin); }
  const float* Values() const { return args_.value.Row(batch_, key_head_, keys_.begin); }

  const float* Mask(int64_t row) const {
    if (args_.mask.data == nullptr) return nullptr;
    return args_.mask.Row(batch_, head_, queries_.begin + row) +
           (args_.mask_repeats_along_keys ? 0 : keys_.begin);
  }

  void LoadKeys(Extent keys) {
    keys_ = keys;
    if (!blocking_.few_queries) {
      PackPanels({Keys(), 1, args_.key.row_stride}, args_.head_size, keys.size, blocking_.key_width,
                 args_.head_size * blocking_.key_width, packed_keys_);
    }
    const int64_t width = blocking_.value_width;
    values_ = {.columns = args_.value_size, .panel_columns = width};
    if (blocking_.few_queries && args_.value_size % VectorWidth() == 0) {
      values_.b = Values();
      values_.b_row_stride = args_.value.row_stride;
      values_.b_panel_stride = width;
    } else {
      values_.b = packed_values_;
      values_.b_row_stride = width;
      values_.b_panel_stride = keys.size * width;
      PackPanels({Values(), args_.value.row_stride, 1}, keys.size, args_.value_size, width,
                 values_.b_panel_stride, packed_values_);
    }
    values_.lookahead = Lookahead::None(values_.b);
    product_bound_ = BoundProducts();
  }

  // A bound on the scaled products of this block, if some keys may be left out; else infinity.
  // The formula lets even a hidden key spoil a row with an infinity or NaN.
  float BoundProducts() const {
    constexpr float kNone = std::numeric_limits<float>::infinity();
    if (blocking_.few_queries || args_.mask.data == nullptr || args_.mask_repeats_along_keys ||
        fills()) {
      return kNone;
    }
    // Causal and padding masks hide most from the first query. Others are not worth the check.
    if (KeysThatMatter(Mask(0), keys_.size, 0, {.max = 0}) == keys_.size) return kNone;
    if (!std::isfinite(
            LargestMagnitude(Values(), keys_.size, args_.value.row_stride, args_.value_size))) {
      return kNone;
    }
    const int64_t size = args_.head_size;
    constexpr float kRoundingMargin = 2;
    return LargestMagnitude(Query(0), queries_.size, args_.query.row_stride, size) *
           LargestMagnitude(Keys(), keys_.size, args_.key.row_stride, size) *
           (kRoundingMargin * static_cast<float>(size)) * std::abs(args_.scale);
  }

  // How many of the block's keys can have any weight for these queries.
  int64_t VisibleKeys(Extent rows, const RunningSoftmax* softmaxes) const {
    if (!std::isfinite(product_bound_)) return keys_.size;
    int64_t count = 0;
    for (int64_t i = 0; i < rows.size; ++i) {
      count = std::max(
          count, KeysThatMatter(Mask(rows.begin + i), keys_.size, product_bound_, softmaxes[i]));
    }
    return count;
  }

  void Attend(Extent rows, RunningSoftmax* softmaxes) const {
    const int64_t count = VisibleKeys(rows, softmaxes);
    if (count == 0) return;
    MultiplyByKeys(rows, count);
    if (fills()) FillScores(rows, count);
    float* const sums = sums_ + rows.begin * blocking_.sum_stride;
    WeighKeys({.rows = rows.size,
               .keys = count,
               .scores = scores_,
               .score_stride = kScoreStride,
               .scale = fills() ? 1.0f : args_.scale,
               .mask = Mask(rows.begin),
               .mask_stride = args_.mask.row_stride,
               .mask_repeats = args_.mask_repeats_along_keys,
               .softmaxes = softmaxes,
               .sums = sums,
               .sum_stride = blocking_.sum_stride});
    DepthRun weights{.length = count};
    for (int64_t i = 0; i < rows.size; ++i) weights.rows[i] = scores_ + i * kScoreStride;
    ProductStrip strip = values_;
    strip.rows = rows.size;
    strip.a = {&weights, 1};
    strip.partial = strip.c = sums;
    strip.partial_stride = strip.c_stride = blocking_.sum_stride;
    SumStrip(strip);
  }

  // Scales the products too, since the fill must not be scaled.
  void FillScores(Extent rows, int64_t count) const {
    const ScoreFill& fill = args_.fill;
    for (int64_t i = 0; i < rows.size; ++i) {
      float* scores = scores_ + i * kScoreStride;
      const bool* condition = fill.condition.Row(batch_, head_, queries_.begin + rows.begin + i);
      if (!fill.repeats_along_keys) {
        ScaleOrFill(scores, count, args_.scale, condition + keys_.begin, fill.where, fill.score);
      } else if (*condition == fill.where) {
        std::fill_n(scores, count, fill.score);
      } else {
        ScaleSums(scores, args_.scale, count, scores);
      }
    }
  }

  void MultiplyByKeys(Extent rows, int64_t count) const {
    if (blocking_.few_queries) {
      for (int64_t i = 0; i < rows.size; ++i) {
        DotRows(Query(rows.begin + i), Keys(), args_.key.row_stride, args_.head_size, count,
                scores_ + i * kScoreStride);
      }
      return;
    }
    DepthRun queries{.length = args_.head_size};
    for (int64_t i = 0; i < rows.size; ++i) queries.rows[i] = Query(rows.begin + i);
    SumStrip({.rows = rows.size,
              .columns = count,
              .a = {&queries, 1},
              .b = packed_keys_,
              .b_row_stride = blocking_.key_width,
              .b_panel_stride = args_.head_size * blocking_.key_width,
              .panel_columns = blocking_.key_width,
              .c = scores_,
              .c_stride = kScoreStride,
              .lookahead = Lookahead::None(packed_keys_)});
  }

  const AttentionArgs& args_;
  const AttentionBlocking& blocking_;
  int64_t batch_;
  int64_t head_;
  int64_t key_head_;
  Extent queries_;
  float* packed_keys_;
  float* packed_values_;
  float* sums_;
  float* scores_;

  // The current block of keys.
  Extent keys_;
  ProductStrip values_;  // only its B is set
  float product_bound_ = 0;
};

}  // namespace

void Attention(const AttentionArgs& args, ThreadPool& pool, std::byte* scratch) {
  if (std::max(args.head_size, args.value_size) > kMaxAttentionHeadSize) {
    Fail(ErrorKind::kUnsupported, "attention heads may have up to {} elements, but have {} and {}",
         kMaxAttentionHeadSize, args.head_size, args.value_size);
  }
  const int64_t heads = args.batch * args.heads;
  if (heads == 0 || args.queries == 0 || args.value_size == 0) return;
  if (args.key_heads <= 0 || args.heads % args.key_heads != 0) {
    Fail("the number of key heads must divide the {} query heads, but is {}", args.heads,
         args.key_heads);
  }
  // Reading the keys costs as much as a strip of queries, even if there is only one.
  ThreadPool& used =
      PoolFor(static_cast<double>(heads * (args.queries + kStripRows)) *
                  static_cast<double>(args.keys * (args.head_size + args.value_size)),
              pool);
  if (AttendOneQuery(args, used, scratch)) return;
  const AttentionBlocking blocking(args, used);
  RunMatrixTasks(heads * blocking.query_blocks, used, scratch, kAttentionScratch,
                 [&](int64_t task, float* own) { AttentionTask(args, blocking, task, own).Run(); });
}

}  // namespace lampo::cpu
