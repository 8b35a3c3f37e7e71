#include <algorithm>
#include <utility>

#include "lampo/ops/integer/byte_product/product.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::byte_product {
namespace {

template <typename T>
Parameters<T> ParametersOf(const RuntimeContext& rt, int index) {
  if (!rt.HasInput(index)) return {};
  return {reinterpret_cast<const T*>(rt.Input(index).bytes()), rt.Input(index).shape()};
}

cpu::ByteView ViewOf(const void* codes, bool is_signed, int64_t rows, int64_t columns,
                     bool transposed) {
  return {static_cast<const uint8_t*>(codes), transposed ? 1 : columns, transposed ? rows : 1,
          is_signed};
}

// Where the matrix, or the parameters, of a position in the batch begin.
int64_t StartAt(const Shape& position, const Shape& shape) {
  if (position.empty() || shape.size() <= 2 || ElementCount(shape) == 1) return 0;
  return OffsetOf(position, BroadcastStrides(shape, static_cast<int>(position.size()) + 2));
}

// `line_axis` counts from the end.
bool VariesAlong(const Shape& shape, size_t line_axis) {
  return !shape.empty() && shape[shape.size() - std::min(line_axis, shape.size())] > 1;
}

cpu::ZeroPoints ZeroPointsAt(const Shape& position, const Parameters<uint8_t>& zeros,
                             size_t line_axis) {
  if (zeros.data == nullptr) return {};
  return {zeros.data + StartAt(position, zeros.shape), VariesAlong(zeros.shape, line_axis)};
}

// Sets the scales of the lines, or else multiplies `shared` by the one that they share.
void SetScales(const Shape& position, const Parameters<float>& scales, size_t line_axis,
               const float*& of_lines, float& shared) {
  if (scales.data == nullptr) return;
  const float* first = scales.data + StartAt(position, scales.shape);
  if (VariesAlong(scales.shape, line_axis)) {
    of_lines = first;
  } else {
    shared *= *first;
  }
}

Shape BatchOf(const Shape& a, const Shape& b) {
  const size_t rank = std::max({a.size(), b.size(), size_t{2}});
  Shape batch(rank - 2, 1);
  for (const Shape* shape : {&a, &b}) {
    for (size_t i = 0; i + 2 < shape->size(); ++i) {
      if ((*shape)[i] != 1) batch[rank - shape->size() + i] = (*shape)[i];
    }
  }
  return batch;
}

}  // namespace

Parameters<float> ScalesOf(const RuntimeContext& rt, int index) {
  return ParametersOf<float>(rt, index);
}

Parameters<uint8_t> ZeroPointsOf(const RuntimeContext& rt, int index) {
  return ParametersOf<uint8_t>(rt, index);
}

ByteFactor FactorOf(const Tensor& codes, Parameters<float> scales, Parameters<uint8_t> zero_points,
                    bool transposed) {
  return {reinterpret_cast<const uint8_t*>(codes.bytes()),
          codes.dtype() == kInt8,
          codes.shape(),
          std::move(scales),
          std::move(zero_points),
          transposed};
}

cpu::IntegerOutput OutputInto(Tensor& y, const RuntimeContext& rt, int scale) {
  using cpu::IntegerResult;
  if (y.dtype() == kInt32) return {IntegerResult::kInt32, y.mutable_bytes()};
  if (y.dtype() == kFloat32) return {IntegerResult::kFloat32, y.mutable_bytes()};
  return {.type = y.dtype() == kInt8 ? IntegerResult::kInt8 : IntegerResult::kUint8,
          .data = y.mutable_bytes(),
          .code_scale = ElementAs<float>(rt.Input(scale), 0),
          .code_zero_point = ElementAs<int32_t>(rt.Input(scale + 1), 0)};
}

void RightFactor::Prepare(PrepareContext& ctx, int index, bool transposed) {
  const Tensor* weight = ctx.Constant(index);
  if (weight == nullptr || weight->rank() != 2 || weight->size() == 0) return;
  if (weight->dtype() != kInt8 && weight->dtype() != kUint8) return;
  const int64_t k = weight->dim(transposed ? 1 : 0);
  const int64_t n = weight->dim(transposed ? 0 : 1);
  packed_.emplace(k, n, ViewOf(weight->bytes(), weight->dtype() == kInt8, k, n, transposed),
                  ctx.pool(), ctx.store());
  ctx.Release(index);
}

void RightFactor::Multiply(const ByteFactor& a, const ByteFactor& b,
                           const cpu::IntegerOutput& output, RuntimeContext& rt) const {
  const size_t a_rank = a.shape.size();
  const int64_t k = a.shape[a_rank - (a.transposed ? 2 : 1)];
  const int64_t n = b.shape.size() == 1 ? 1 : b.shape[b.shape.size() - (b.transposed ? 2 : 1)];
  int64_t m = a_rank == 1 ? 1 : a.shape[a_rank - (a.transposed ? 1 : 2)];
  Shape batch = BatchOf(a.shape, b.shape);
  // Matrices that share B and their parameters are the rows of one.
  if (b.shape.size() <= 2 && ElementCount(a.scales.shape) == 1 &&
      ElementCount(a.zero_points.shape) == 1) {
    m *= ElementCount(batch);
    batch.clear();
  }
  cpu::IntegerOutput whole = output;
  whole.stride = whole.stage.residual_stride = n;
  const auto product = [&](int64_t index) {
    const Shape at = PositionOf(index, batch);
    cpu::IntegerGemmArgs args = {
        .m = m,
        .n = n,
        .k = k,
        .a = ViewOf(a.codes + StartAt(at, a.shape), a.is_signed, m, k, a.transposed),
        .a_zero = ZeroPointsAt(at, a.zero_points, 2),
        .b = ViewOf(b.codes + StartAt(at, b.shape), b.is_signed, k, n, b.transposed),
        .packed_b = packed_ ? &*packed_ : nullptr,
        .b_zero = ZeroPointsAt(at, b.zero_points, 1),
        .output = whole.At(index * m, 0)};
    SetScales(at, a.scales, 2, args.output.row_scales, args.output.scale);
    SetScales(at, b.scales, 1, args.output.column_scales, args.output.scale);
    return args;
  };
  cpu::BatchedIntegerGemm(ElementCount(batch), product, rt.pool(),
                          rt.Scratch<std::byte>(rt.pool().size() * cpu::kIntegerGemmScratch));
}

}  // namespace lampo::ops::byte_product
