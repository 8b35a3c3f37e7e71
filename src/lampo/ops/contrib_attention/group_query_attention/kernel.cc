#include "lampo/op/kernel.h"

#include <algorithm>

#include "lampo/base/error.h"
#include "lampo/op/optional_data.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_attention/group_query_attention/attrs.h"
#include "lampo/ops/contrib_attention/head_steps/steps.h"

namespace lampo::ops::group_query_attention {
namespace {

// One run of a node: a prompt, or tokens that continue the cache.
class DecoderStep {
 public:
  explicit DecoderStep(RuntimeContext& rt)
      : rt_(rt),
        attrs_(rt.Attrs<GroupQueryAttrs>()),
        batch_(rt.Input(kQ).dim(0)),
        tokens_(rt.Input(kQ).dim(1)),
        size_(rt.Output(kY).dim(2) / attrs_.heads),
        total_(rt.Input(kTotal).Data<int32_t>()[0]),
        lengths_(Lengths()) {}

  void Run() const {
    Tensor& y = rt_.Output(kY);
    Attend<float>({.batch = batch_,
                   .heads = attrs_.heads,
                   .key_heads = attrs_.key_heads,
                   .queries = tokens_,
                   .keys = total_,
                   .head_size = size_,
                   .value_size = size_,
                   .scale = AttentionScale(attrs_.scale.given(), size_),
                   .softcap = attrs_.softcap,
                   .lengths = lengths_,
                   .padded_queries = is_prompt(),
                   .look_back = attrs_.window > 0 ? attrs_.window - 1 : -1,
                   .look_ahead = attrs_.causal ? 0 : -1},
                  {.query = Queries(),
                   .key = UpdateCache(kK, kPastKey, kPresentKey),
                   .value = UpdateCache(kV, kPastValue, kPresentValue),
                   .output = RowsByHead(y.MutableData<float>(), y.shape(), attrs_.heads),
                   .mask = ScoreBias(rt_, kScoreBias),
                   .sinks = Sinks()},
                  rt_);
  }

 private:
  bool is_prompt() const { return total_ == tokens_; }

  // How many rows of an item's past come before its tokens.
  int64_t Kept(int64_t item) const { return is_prompt() ? 0 : lengths_[item] - tokens_; }

  // The keys of each item after this step.
  const int64_t* Lengths() const {
    auto* lengths = rt_.Scratch<int64_t>(batch_);
    const int64_t fewest = is_prompt() ? 0 : tokens_;
    for (int64_t item = 0; item < batch_; ++item) {
      lengths[item] = int64_t{rt_.Input(kLastKeys).Data<int32_t>()[item]} + 1;
      if (lengths[item] < fewest || lengths[item] > total_) {
        Fail("seqlens_k holds {}, but must be from {} to {}", lengths[item] - 1, fewest - 1,
             total_ - 1);
      }
    }
    return lengths;
  }

  ConstHeads Fresh(int part) const {
    const Tensor& x = rt_.Input(rt_.HasInput(part) ? part : kQ);
    const ConstHeads rows{x.Data<float>(), tokens_ * x.dim(2), size_, x.dim(2)};
    if (rt_.HasInput(part)) return rows;
    return HeadsFrom(rows, 0, attrs_.heads + (part == kV ? attrs_.key_heads : 0), 0);
  }

  void Rotate(int64_t item, int64_t heads, ConstHeads from, cpu::HeadRows<float> to) const {
    const int64_t* ids = InputOrNull<int64_t>(rt_, kPositions);
    const auto position = [&](int64_t /*item*/, int64_t row) {
      if (!rt_.HasInput(kPositions)) return Kept(item) + row;
      return is_prompt() ? SaturatedPosition(ids[0], row) : ids[item * tokens_ + row];
    };
    RotateHeads({1, heads, tokens_, size_},
                {rt_.Input(kCosines), rt_.Input(kSines), attrs_.interleaved, position}, from, to,
                rt_.pool());
  }

  ConstHeads Queries() const {
    if (!attrs_.rotates) return Fresh(kQ);
    const HeadExtent extent{batch_, attrs_.heads, tokens_, size_};
    const auto rotated = extent.Dense(rt_.Scratch<float>(extent.count()));
    for (int64_t item = 0; item < batch_; ++item) {
      Rotate(item, attrs_.heads, HeadsFrom(Fresh(kQ), item, 0, 0), HeadsFrom(rotated, item, 0, 0));
    }
    return ReadOnly(rotated);
  }

  // Writes each item's past, its tokens and then zeros into the present.
  ConstHeads UpdateCache(int part, int past_input, int output) const {
    const int64_t heads = attrs_.key_heads;
    const HeadHistory history = HistoryOf(rt_, past_input, output);
    const HeadExtent all{batch_, heads, std::max(history.past_rows, total_), size_};
    const auto present =
        rt_.HasOutput(output) ? history.present : all.Dense(rt_.Scratch<float>(all.count()));
    for (int64_t item = 0; item < batch_; ++item) {
      const int64_t kept = Kept(item);
      CopyHeads({1, heads, kept, size_}, HeadsFrom(history.past, item, 0, 0),
                HeadsFrom(present, item, 0, 0), rt_.pool());
      const ConstHeads from = HeadsFrom(Fresh(part), item, 0, 0);
      const auto to = HeadsFrom(present, item, 0, kept);
      if (part == kK && attrs_.rotates) {
        Rotate(item, heads, from, to);
      } else {
        CopyHeads({1, heads, tokens_, size_}, from, to, rt_.pool());
      }
      for (int64_t head = 0; head < heads; ++head) {
        for (int64_t row = kept + tokens_; row < all.rows; ++row)
          std::fill_n(present.Row(item, head, row), size_, 0.0f);
      }
    }
    return ReadOnly(present);
  }

  const float* Sinks() const {
    if (rt_.HasInput(kSinks) || attrs_.smooth_softmax != 1) return InputOrNull<float>(rt_, kSinks);
    float* zeros = rt_.Scratch<float>(attrs_.heads);
    std::fill_n(zeros, attrs_.heads, 0.0f);
    return zeros;
  }

  RuntimeContext& rt_;
  const GroupQueryAttrs& attrs_;
  int64_t batch_;
  int64_t tokens_;
  int64_t size_;
  int64_t total_;
  const int64_t* lengths_;
};

class GroupQuery final : public KernelBase, public detail::GrowsCaches {
 public:
  static constexpr bool ComputesInFloat32() { return true; }
  std::span<const detail::GrowingCache> Caches() const override {
    static constexpr detail::GrowingCache kCaches[] = {{kPastKey, kPresentKey, 2},
                                                       {kPastValue, kPresentValue, 2}};
    return kCaches;
  }

  void Run(RuntimeContext& rt) const override { DecoderStep(rt).Run(); }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<GroupQuery>(kKey); }

}  // namespace lampo::ops::group_query_attention
