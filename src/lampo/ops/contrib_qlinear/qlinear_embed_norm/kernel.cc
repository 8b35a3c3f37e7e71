#include "lampo/op/kernel.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib/embed_norm/embed.h"
#include "lampo/ops/contrib_qlinear/coded_operand/coding.h"
#include "lampo/ops/contrib_qlinear/qlinear_embed_norm/attrs.h"

namespace lampo::ops::qlinear_embed_norm {
namespace {

class CodedEmbedNorm final : public KernelBase {
 public:
  static constexpr uint32_t MisalignedInputs() {
    return 1U << embed_norm::kWords | 1U << embed_norm::kPositions | 1U << embed_norm::kSegments;
  }

  void Run(RuntimeContext& rt) const override {
    const int64_t width = rt.Input(embed_norm::kWords).dim(1);
    const auto decode_row = [&](int input, int64_t row, float* to) {
      const Tensor& table = rt.Input(input);
      coded_operand::Coding(rt, table.dtype(), ScaleOf(input), ZeroPointOf(input))
          .Decode(table.bytes() + row * width, to, width);
    };
    auto* gamma = rt.Scratch<float>(width);
    auto* beta = rt.Scratch<float>(width);
    decode_row(embed_norm::kGamma, 0, gamma);
    decode_row(embed_norm::kBeta, 0, beta);
    embed_norm::EmbedTokens(rt, /*positions=*/nullptr, gamma, beta,
                            rt.Attrs<QEmbedNormAttrs>().epsilon, decode_row);
  }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<CodedEmbedNorm>(kKey); }

}  // namespace lampo::ops::qlinear_embed_norm
