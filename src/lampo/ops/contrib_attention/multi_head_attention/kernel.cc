#include "lampo/op/kernel.h"

#include "lampo/op/optional_data.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_attention/head_steps/steps.h"
#include "lampo/ops/contrib_attention/multi_head_attention/attrs.h"

namespace lampo::ops::multi_head_attention {
namespace {

// Q, K or V.
struct Part {
  HeadExtent extent;
  ConstHeads rows;
};

Part AsGiven(const RuntimeContext& rt, int part) {
  const int64_t heads = rt.Attrs<MultiHeadAttrs>().heads;
  const int holder = HolderOf(rt, part);
  const Tensor& x = rt.Input(holder);
  if (x.rank() == 5) {
    const Shape strides = DenseStrides(x.shape());
    return {{x.dim(0), heads, x.dim(1), x.dim(4)},
            {x.Data<float>() + (part - holder) * x.dim(4), strides[0], strides[2], strides[1]}};
  }
  return {{x.dim(0), heads, x.dim(-2), x.rank() == 3 ? x.dim(2) / heads : x.dim(3)},
          RowsByHead(x.Data<float>(), x.shape(), heads)};
}

// With its bias, and after its past. Fills the present output on the way.
Part Completed(RuntimeContext& rt, int part) {
  Part given = AsGiven(rt, part);
  HeadHistory history;
  if (part != kQ) history = HistoryOf(rt, kPastKey + part - kK, kPresentKey + part - kK);
  if (rt.HasInput(kBias) && rt.Input(HolderOf(rt, part)).rank() != 4) {
    history.bias =
        rt.Input(kBias).Data<float>() + part * given.extent.heads * AsGiven(rt, kQ).extent.size;
  }
  given.rows = AfterPast(rt, given.extent, given.rows, history);
  given.extent.rows += history.past_rows;
  return given;
}

class MultiHead final : public KernelBase, public detail::GrowsCaches {
 public:
  static constexpr bool ComputesInFloat32() { return true; }
  std::span<const detail::GrowingCache> Caches() const override {
    static constexpr detail::GrowingCache kCaches[] = {{kPastKey, kPresentKey, 2},
                                                       {kPastValue, kPresentValue, 2}};
    return kCaches;
  }

  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<MultiHeadAttrs>();
    const Part q = Completed(rt, kQ);
    const Part k = Completed(rt, kK);
    const Part v = Completed(rt, kV);
    const AttendOptions options{.batch = q.extent.batch,
                                .heads = attrs.heads,
                                .key_heads = attrs.heads,
                                .queries = q.extent.rows,
                                .keys = k.extent.rows,
                                .head_size = q.extent.size,
                                .value_size = v.extent.size,
                                .scale = AttentionScale(attrs.scale.given(), q.extent.size),
                                .first_position = k.extent.rows - q.extent.rows,
                                .look_ahead = attrs.causal ? 0 : -1,
                                .reported_stage = ScoreStage::kMasked};
    Tensor& y = rt.Output(kY);
    Attend<float>(options,
                  {.query = q.rows,
                   .key = k.rows,
                   .value = v.rows,
                   .output = RowsByHead(y.MutableData<float>(), y.shape(), attrs.heads),
                   .mask = ScoreAddends(rt, options, kMask, attrs.masked_score, kScoreBias),
                   .reported = OutputOrNull<float>(rt, kScores)},
                  rt);
  }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<MultiHead>(kKey); }

}  // namespace lampo::ops::multi_head_attention
