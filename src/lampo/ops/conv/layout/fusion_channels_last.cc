#include <algorithm>
#include <cmath>
#include <numeric>

#include "lampo/ops/conv/layout/channels_last.h"
#include "lampo/ops/tensor/transpose/attrs.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops {
namespace {

// The permutation that keeps the batch axis and rotates the others until `second` follows it.
std::vector<int64_t> RotationAfterBatch(size_t rank, size_t second) {
  std::vector<int64_t> perm(rank);
  std::iota(perm.begin(), perm.end(), 0);
  std::rotate(perm.data() + 1, perm.data() + second, perm.data() + rank);
  return perm;
}

bool AllFinite(std::span<const float> numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](float x) { return std::isfinite(x); });
}

}  // namespace

ValueId ToChannelsLast(Rewriter& rw, ValueId image) {
  const size_t rank = rw.ShapeOf(image)->size();
  return rw.Add("Transpose", {image}, TransposeAttrs{RotationAfterBatch(rank, 2)});
}

ValueId ToChannelsFirst(Rewriter& rw, ValueId image) {
  const size_t rank = rw.ShapeOf(image)->size();
  return rw.Add("Transpose", {image}, TransposeAttrs{RotationAfterBatch(rank, rank - 1)});
}

ValueId ChannelsLastSource(const Rewriter& rw, ValueId image, DataType type) {
  const Node* transpose = rw.Producer(image, "Transpose");
  if (transpose == nullptr || rw.Type(image) != type) return kNoValue;
  const SymShape* shape = rw.ShapeOf(transpose->input(0));
  if (shape == nullptr || shape->size() < 3) return kNoValue;
  const bool moves_channels = transpose->Attrs<TransposeAttrs>().perm ==
                              RotationAfterBatch(shape->size(), shape->size() - 1);
  return moves_channels ? transpose->input(0) : kNoValue;
}

std::optional<Tensor> PerChannel(const Rewriter& rw, ValueId value, const SymShape& image,
                                 float otherwise) {
  if (!image.back().is_constant()) return std::nullopt;
  const int64_t channels = image.back().constant();
  const Tensor absent = Tensor::Scalar(otherwise);
  const Tensor* given = value == kNoValue ? &absent : rw.Constant(value);
  if (given == nullptr || given->shape().size() > image.size()) return std::nullopt;
  const bool varies = given->size() != 1;
  if (varies && (given->size() != channels || given->dim(-1) != channels)) return std::nullopt;

  std::vector<float> numbers = ToVector<float>(*given);
  if (!AllFinite(numbers)) return std::nullopt;
  if (!varies) numbers = std::vector<float>(channels, numbers[0]);
  return Tensor::From<float>({channels}, numbers);
}

bool ComposeChannelMap(bool multiplies, const Tensor& operand, Tensor& scale, Tensor& bias) {
  for (int64_t c = 0; c < operand.size(); ++c) {
    const float number = operand.Data<float>()[c];
    if (multiplies) {
      scale.MutableData<float>()[c] *= number;
      bias.MutableData<float>()[c] *= number;
    } else {
      bias.MutableData<float>()[c] += number;
    }
  }
  return AllFinite(scale.Span<float>()) && AllFinite(bias.Span<float>());
}

}  // namespace lampo::ops
