#include "lampo/op/kernel.h"

#include <algorithm>
#include <limits>

#include "lampo/base/error.h"
#include "lampo/cpu/grain.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/transformer/attention/attrs.h"
#include "lampo/ops/transformer/heads/attend.h"
#include "lampo/tensor/convert.h"
#include "lampo/tensor/dispatch.h"

namespace lampo::ops::attention {
namespace {

// K or V after its past, if there is one. Fills the present output on the way.
Tensor JoinPast(RuntimeContext& rt, int input, int past_input, int output, int64_t heads) {
  const Tensor& fresh = rt.Input(input);
  const Tensor* past = rt.OptionalInput(past_input);
  if (past == nullptr && !rt.HasOutput(output)) return fresh;
  const int64_t old_rows = past != nullptr ? past->dim(2) : 0;
  const int64_t new_rows = fresh.dim(-2);
  const int64_t size = fresh.rank() == 3 ? fresh.dim(2) / heads : fresh.dim(3);
  const int64_t width = ElementSize(fresh.dtype());
  const Shape shape{fresh.dim(0), heads, old_rows + new_rows, size};
  Tensor all =
      rt.HasOutput(output)
          ? rt.Output(output)
          : Tensor::Wrap(fresh.dtype(), shape, rt.Scratch<std::byte>(ElementCount(shape) * width));
  if (all.size() == 0) return all;
  const auto fresh_rows = RowsByHead(fresh.bytes(), fresh.shape(), heads);
  const auto all_rows = CacheRows(all.mutable_bytes(), all);
  const bool copies_past = old_rows > 0 && past->bytes() != all.bytes();
  const auto past_rows = copies_past ? CacheRows(past->bytes(), *past) : fresh_rows;
  const auto join = [&](int64_t begin, int64_t end, int) {
    for (int64_t head = begin; head < end; ++head) {
      // The strides count elements, and the pointers are to bytes.
      const auto at = [&](const auto& rows, int64_t row) {
        return rows.data + (rows.Row(head / heads, head % heads, row) - rows.data) * width;
      };
      for (int64_t row = 0; copies_past && row < old_rows; ++row)
        std::copy_n(at(past_rows, row), size * width, at(all_rows, row));
      for (int64_t row = 0; row < new_rows; ++row)
        std::copy_n(at(fresh_rows, row), size * width, at(all_rows, old_rows + row));
    }
  };
  rt.pool().ParallelRanges(shape[0] * heads,
                           cpu::GrainFor((copies_past ? shape[2] : new_rows) * size), join);
  return all;
}

// The elements as T, converted in scratch memory if need be. Bools become addends.
template <typename T>
const T* ElementsAs(RuntimeContext& rt, const Tensor& tensor) {
  if (tensor.dtype() == kDataTypeOf<T>) return tensor.Data<T>();
  T* converted = rt.Scratch<T>(tensor.size());
  if (tensor.dtype() != kBool) {
    ConvertElements(tensor.dtype(), tensor.bytes(), kDataTypeOf<T>, converted, tensor.size());
    return converted;
  }
  std::transform(tensor.bytes(), tensor.bytes() + tensor.size(), converted, [](std::byte seen) {
    return seen != std::byte{0} ? T{0} : -std::numeric_limits<T>::infinity();
  });
  return converted;
}

const int64_t* KeyCounts(const RuntimeContext& rt) {
  if (!rt.HasInput(kKeyCounts)) return nullptr;
  const int64_t keys = rt.Input(kK).dim(-2);
  for (const int64_t count : rt.Input(kKeyCounts).Span<int64_t>()) {
    if (count < 0 || count > keys) {
      Fail("nonpad_kv_seqlen holds {}, but must be from 0 to {}", count, keys);
    }
  }
  return rt.Input(kKeyCounts).Data<int64_t>();
}

AttendOptions OptionsOf(const RuntimeContext& rt) {
  const auto& attrs = rt.Attrs<AttentionAttrs>();
  const Tensor& q = rt.Input(kQ);
  const bool merged = q.rank() == 3;
  const int64_t heads = merged ? attrs.q_num_heads.value_or(1) : q.dim(1);
  const int64_t key_heads = merged ? attrs.kv_num_heads.value_or(1) : rt.Input(kK).dim(1);
  const int64_t head_size = q.dim(-1) / (merged ? heads : 1);
  const int64_t past = rt.HasInput(kPastKey) ? rt.Input(kPastKey).dim(2) : 0;
  AttendOptions options{.batch = q.dim(0),
                        .heads = heads,
                        .key_heads = key_heads,
                        .queries = q.dim(-2),
                        .keys = past + rt.Input(kK).dim(-2),
                        .head_size = head_size,
                        .value_size = rt.Input(kV).dim(-1) / (merged ? key_heads : 1),
                        .scale = AttentionScale(attrs.scale, head_size),
                        .softcap = attrs.softcap,
                        .softmax_type = attrs.softmax_precision,
                        .lengths = KeyCounts(rt),
                        .first_position = past,
                        .look_back = attrs.left_window_size,
                        .look_ahead = attrs.is_causal ? 0 : attrs.right_window_size,
                        .reported_stage = static_cast<ScoreStage>(attrs.qk_matmul_output_mode)};
  if (const Tensor* mask = rt.OptionalInput(kMask)) {
    options.mask_repeats_along_keys =
        mask->rank() == 0 || (rt.version() < 24 && mask->dim(-1) == 1);
    if (!options.mask_repeats_along_keys) options.key_limit = mask->dim(-1);
  }
  return options;
}

template <typename T>
cpu::HeadRows<const T> JoinedRows(const T* data, const Tensor& joined, int64_t heads) {
  return joined.rank() == 4 ? CacheRows(data, joined) : RowsByHead(data, joined.shape(), heads);
}

class Attention final : public KernelBase, public detail::GrowsCaches {
 public:
  static constexpr bool ComputesInFloat32() { return true; }
  std::span<const detail::GrowingCache> Caches() const override {
    static constexpr detail::GrowingCache kCaches[] = {{kPastKey, kPresentKey, 2},
                                                       {kPastValue, kPresentValue, 2}};
    return kCaches;
  }

  void Run(RuntimeContext& rt) const override {
    const AttendOptions options = OptionsOf(rt);
    const Tensor& q = rt.Input(kQ);
    const Tensor k = JoinPast(rt, kK, kPastKey, kPresentKey, options.key_heads);
    const Tensor v = JoinPast(rt, kV, kPastValue, kPresentValue, options.key_heads);
    Tensor& y = rt.Output(kY);
    Dispatch<float, double>(q.dtype(), [&]<typename T>() {
      AttendTensors<T> tensors{
          .query = RowsByHead(q.Data<T>(), q.shape(), options.heads),
          .key = JoinedRows(k.Data<T>(), k, options.key_heads),
          .value = JoinedRows(ElementsAs<T>(rt, v), v, options.key_heads),
          .output = RowsByHead(y.MutableData<T>(), y.shape(), options.heads),
          .reported = rt.HasOutput(kScores) ? rt.Output(kScores).MutableData<T>() : nullptr};
      if (const Tensor* mask = rt.OptionalInput(kMask)) {
        const Shape strides = BroadcastStrides(mask->shape(), 4);
        tensors.mask = {ElementsAs<T>(rt, *mask), strides[0], strides[1], strides[2]};
      }
      Attend(options, tensors, rt);
    });
  }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<Attention>("Attention"); }

}  // namespace lampo::ops::attention
