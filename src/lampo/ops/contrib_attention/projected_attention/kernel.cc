#include "lampo/op/kernel.h"

#include "lampo/op/narrow_weights.h"
#include "lampo/op/optional_data.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_attention/head_steps/steps.h"
#include "lampo/ops/contrib_attention/projected_attention/attend.h"
#include "lampo/ops/linalg/product/product.h"

namespace lampo::ops::projected_attention {
namespace {

AttendOptions OptionsOf(RuntimeContext& rt, const Places& at) {
  const auto& attrs = rt.Attrs<ProjectedAttentionAttrs>();
  const Tensor& y = rt.Output(kY);
  const int64_t past = rt.HasInput(at.past) ? rt.Input(at.past).dim(3) : 0;
  const int64_t head_size = (rt.Input(kWeights).dim(1) - y.dim(2)) / 2 / attrs.heads;
  return {.batch = y.dim(0),
          .heads = attrs.heads,
          .key_heads = attrs.heads,
          .queries = y.dim(1),
          .keys = past + y.dim(1),
          .head_size = head_size,
          .value_size = y.dim(2) / attrs.heads,
          .scale = AttentionScale(attrs.scale.given(), head_size),
          .first_position = past,
          .look_ahead = attrs.causal ? 0 : -1};
}

class ProjectedAttention final : public KernelBase,
                                 public TakesNarrowWeights,
                                 public detail::GrowsCaches {
 public:
  static constexpr bool ComputesInFloat32() { return true; }
  std::span<const detail::GrowingCache> Caches() const override {
    static constexpr detail::GrowingCache kCaches[] = {{kPast, kPresent, 3}};
    return kCaches;
  }
  bool TakesNarrow(int input) const override { return input == kWeights; }

  void Prepare(PrepareContext& ctx) override {
    packed_ = PackWeight(ctx, kWeights, /*transposed=*/false);
  }

  void Run(RuntimeContext& rt) const override { AttendProjected(rt, {}, Project(rt)); }

 private:
  // Q, K and V side by side, in scratch memory.
  const float* Project(RuntimeContext& rt) const {
    const Tensor& x = rt.Input(kX);
    const int64_t rows = x.dim(0) * x.dim(1);
    const int64_t columns = rt.Input(kWeights).dim(1);
    float* projected = rt.Scratch<float>(rows * columns);
    Multiply({.m = rows,
              .n = columns,
              .k = x.dim(2),
              .a = {x.bytes(), x.dim(2)},
              .b = {rt.Input(kWeights).bytes(), columns},
              .c = projected,
              .c_stride = columns,
              .packed_b = packed_ ? &*packed_ : nullptr,
              .stage = {.bias = InputOrNull<float>(rt, kBias)}},
             rt);
    return projected;
  }

  std::optional<cpu::PackedMatrix> packed_;
};

}  // namespace

void AttendProjected(RuntimeContext& rt, const Places& at, const float* projected) {
  const AttendOptions options = OptionsOf(rt, at);
  const int64_t columns = rt.Input(kWeights).dim(1);
  const auto part = [&](int index, int64_t size) {
    // With no new tokens there is no memory to point into.
    const int64_t start = projected == nullptr ? 0 : index * options.heads * options.head_size;
    return ConstHeads{projected + start, options.queries * columns, size, columns};
  };
  const auto cached = [&](int half, int64_t size) {
    return AfterPast(rt, {options.batch, options.heads, options.queries, size},
                     part(1 + half, size), HistoryOf(rt, at.past, kPresent, half));
  };
  Tensor& y = rt.Output(kY);
  const float masked_score = rt.Attrs<ProjectedAttentionAttrs>().masked_score;
  Attend<float>(options,
                {.query = part(0, options.head_size),
                 .key = cached(0, options.head_size),
                 .value = cached(1, options.value_size),
                 .output = RowsByHead(y.MutableData<float>(), y.shape(), options.heads),
                 .mask = ScoreAddends(rt, options, at.mask, masked_score, at.score_bias)},
                rt);
}

void AddKernels(Registrar& registrar) { registrar.Kernel<ProjectedAttention>(kKey); }

}  // namespace lampo::ops::projected_attention
