#include "lampo/op/kernel.h"

#include <algorithm>

#include "lampo/base/error.h"
#include "lampo/cpu/elementwise.h"
#include "lampo/cpu/grain.h"
#include "lampo/cpu/normalize.h"
#include "lampo/op/optional_data.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib/embed_norm/attrs.h"
#include "lampo/ops/contrib/embed_norm/embed.h"

namespace lampo::ops::embed_norm {
namespace {

void CountTokens(RuntimeContext& rt) {
  int32_t* lengths = OutputOrNull<int32_t>(rt, kLengths);
  if (lengths == nullptr) return;
  const int32_t* mask = InputOrNull<int32_t>(rt, kMask);
  const int64_t tokens = mask != nullptr ? rt.Input(kMask).dim(1) : 0;
  for (int64_t item = 0; item < rt.Input(kWordIds).dim(0); ++item, mask += tokens) {
    lengths[item] = static_cast<int32_t>(std::count(mask, mask + tokens, 1));
  }
}

class EmbedNorm final : public KernelBase {
 public:
  static constexpr uint32_t MisalignedInputs() {
    return 1U << kWords | 1U << kPositions | 1U << kSegments;
  }
  static constexpr bool ComputesInFloat32() { return true; }

  void Run(RuntimeContext& rt) const override {
    const auto copy_row = [&](int input, int64_t row, float* to) {
      const Tensor& table = rt.Input(input);
      const int64_t bytes = table.dim(1) * int64_t{sizeof(float)};
      std::copy_n(table.bytes() + row * bytes, bytes, reinterpret_cast<std::byte*>(to));
    };
    EmbedTokens(rt, rt.OptionalInput(kPositionIds), rt.Input(kGamma).Data<float>(),
                rt.Input(kBeta).Data<float>(), rt.Attrs<EmbedNormAttrs>().epsilon, copy_row);
  }
};

}  // namespace

void EmbedTokens(RuntimeContext& rt, const Tensor* positions, const float* gamma, const float* beta,
                 float epsilon, RowReader read_row) {
  CountTokens(rt);
  const Tensor& ids = rt.Input(kWordIds);
  const int32_t* segments = InputOrNull<int32_t>(rt, kSegmentIds);
  const int64_t width = rt.Input(kWords).dim(1);
  float* y = rt.Output(kY).MutableData<float>();
  float* sums = rt.HasOutput(kSum) ? rt.Output(kSum).MutableData<float>() : y;
  float* spare_rows = rt.Scratch<float>(width * rt.pool().size());
  const cpu::LayerNormParams params{
      .rows = 1, .length = width, .epsilon = epsilon, .scale = gamma, .bias = beta};
  const auto read = [&](int table, int64_t row, float* to) {
    const int64_t rows = rt.Input(table).dim(0);
    if (row < 0 || row >= rows) {
      Fail("index {} is out of range for {}, which has {} rows", row, rt.op().InputName(table),
           rows);
    }
    read_row(table, row, to);
  };
  const auto embed = [&](int64_t begin, int64_t end, int worker) {
    float* spare = spare_rows + worker * width;
    for (int64_t token = begin; token < end; ++token) {
      float* sum = sums + token * width;
      const auto add = [&](int table, int64_t row) {
        read(table, row, spare);
        cpu::Binary(cpu::BinaryOp::kAdd, sum, spare, sum, width);
      };
      read(kWords, ids.Data<int32_t>()[token], sum);
      add(kPositions, positions != nullptr ? positions->Data<int32_t>()[token % positions->size()]
                                           : token % ids.dim(1));
      if (segments != nullptr) add(kSegments, segments[token]);
      cpu::LayerNorm(params, sum, y + token * width, ThreadPool::Serial());
    }
  };
  rt.pool().ParallelRanges(ids.size(), cpu::GrainFor(width), embed);
}

void AddKernels(Registrar& registrar) { registrar.Kernel<EmbedNorm>(kKey); }

}  // namespace lampo::ops::embed_norm
