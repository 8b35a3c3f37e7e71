#include <algorithm>

#include "lampo/cpu/elementwise.h"
#include "lampo/cpu/grain.h"
#include "lampo/ops/conv/window/patches.h"
#include "lampo/ops/math/arithmetic/wrapping.h"
#include "lampo/ops/math/broadcast/compute_type.h"
#include "lampo/ops/quantize/codes/codes.h"
#include "lampo/ops/quantize/integer_product/multiply.h"
#include "lampo/ops/quantize/integer_product/shifted_patches.h"
#include "lampo/ops/quantize/integer_product/workspace.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::integer_product {
namespace {

IndexRange BlockAt(int64_t begin, int64_t most, int64_t total) {
  return {begin, std::min(begin + most, total)};
}

template <typename T>
void LoadLines(const PerLine& values, IndexRange lines, T* out) {
  if (values.tensor == nullptr) return std::fill(out, out + lines.size(), T{0});
  const DataType type = values.tensor->dtype();
  const int64_t first = values.first + (values.varies ? lines.begin : 0);
  broadcast::ConvertRun(type, values.tensor->bytes() + first * ElementSize(type), kDataTypeOf<T>,
                        out, values.varies ? lines.size() : 1);
  if (!values.varies) std::fill(out + 1, out + lines.size(), out[0]);
}

const uint8_t* CodesOf(const QuantizedMatrix& matrix) {
  return reinterpret_cast<const uint8_t*>(matrix.codes->bytes()) + matrix.first;
}

cpu::ZeroPoints ZeroPointsFrom(const PerLine& zeros, int64_t line) {
  if (zeros.tensor == nullptr) return {};
  const auto* all = reinterpret_cast<const uint8_t*>(zeros.tensor->bytes());
  return {all + zeros.first + (zeros.varies ? line : 0), zeros.varies};
}

// A block of one product's result, computed by one thread.
class Tile {
 public:
  Tile(const ProductSize& size, const Factors& factors, IndexRange rows, IndexRange columns,
       Workspace& space)
      : size_(size),
        factors_(factors),
        rows_(rows),
        columns_(columns),
        space_(space),
        floats_(IsFloat(factors.a.codes->dtype()) || IsFloat(factors.b.codes->dtype())) {}

  void Sum() {
    if (floats_) return SumFloats();
    SumIntegers();
  }

  // `result` is the first element of the whole product.
  void StoreSums(int32_t* result) const {
    for (int64_t i = 0; i < rows_.size(); ++i) {
      std::copy_n(space_.sums + i * kColumns, columns_.size(), result + RowStart(i));
    }
  }

  void StoreCodes(float scale, float zero_point, DataType type, std::byte* result) const {
    const int64_t n = columns_.size();
    float row_scales[kRows];
    float column_scales[kColumns];
    float zero_points[kColumns];
    float factors[kColumns];
    float quotients[kColumns];
    int32_t bias[kRows];
    LoadLines(factors_.a.scale, rows_, row_scales);
    LoadLines(factors_.b.scale, columns_, column_scales);
    LoadLines(factors_.bias, rows_, bias);
    std::fill_n(zero_points, n, zero_point);
    for (int64_t i = 0; i < rows_.size(); ++i) {
      if (i == 0 || factors_.a.scale.varies) {
        cpu::Binary(cpu::BinaryOp::kMul, row_scales[i], column_scales, factors, n);
        cpu::Binary(cpu::BinaryOp::kDiv, factors, scale, factors, n);
      }
      if (floats_) {
        cpu::Binary(cpu::BinaryOp::kMul, space_.float_sums + i * kColumns, factors, quotients, n);
      } else {
        const int32_t* sums = space_.sums + i * kColumns;
        for (int64_t j = 0; j < n; ++j) {
          quotients[j] =
              static_cast<float>(arithmetic::kWrappingAdd(sums[j], bias[i])) * factors[j];
        }
      }
      codes::Store(quotients, zero_points, type, result + RowStart(i), n);
    }
  }

 private:
  int64_t RowStart(int64_t i) const { return (rows_.begin + i) * size_.n + columns_.begin; }

  void SumIntegers() {
    cpu::IntegerGemmArgs args = {.m = rows_.size(),
                                 .n = columns_.size(),
                                 .a = {nullptr, size_.k, 1, factors_.a.codes->dtype() == kInt8},
                                 .a_zero = ZeroPointsFrom(factors_.a.zero_point, rows_.begin),
                                 .b = {nullptr, size_.n, 1, factors_.b.codes->dtype() == kInt8},
                                 .b_zero = ZeroPointsFrom(factors_.b.zero_point, columns_.begin),
                                 .output = {.data = space_.terms, .stride = kColumns}};
    std::fill_n(space_.sums, rows_.size() * kColumns, 0);
    for (int64_t done = 0; done < size_.k; done += kDepth) {
      const IndexRange depth = BlockAt(done, kDepth, size_.k);
      args.k = depth.size();
      args.a.data = CodesOf(factors_.a) + rows_.begin * size_.k + done;
      if (size_.window != nullptr) {
        const auto gather = PatchesAreShifts(*size_.window) ? GatherShifts : GatherPatches<uint8_t>;
        gather(*size_.window, CodesOf(factors_.b), depth, columns_,
               args.b_zero.data != nullptr ? *args.b_zero.data : uint8_t{0}, space_.patches);
        args.b.data = space_.patches;
        args.b.row_stride = columns_.size();
      } else {
        args.b.data = CodesOf(factors_.b) + done * size_.n + columns_.begin;
      }
      cpu::IntegerGemmPart(args, {0, args.m}, {0, args.n}, space_.product);
      for (int64_t i = 0; i < args.m * kColumns; i += kColumns) {
        for (int64_t j = i; j < i + args.n; ++j) {
          space_.sums[j] = arithmetic::kWrappingAdd(space_.sums[j], space_.terms[j]);
        }
      }
    }
  }

  // Only QLinearMatMul takes 8-bit floats.
  void SumFloats() {
    const auto load = [](const QuantizedMatrix& matrix, int64_t first, int64_t count, float* out) {
      codes::Load(matrix.codes->dtype(), matrix.codes->bytes() + matrix.first + first, out, count);
    };
    const int64_t n = columns_.size();
    float row_zeros[kRows];
    float column_zeros[kColumns];
    float a[kDepth];
    LoadLines(factors_.a.zero_point, rows_, row_zeros);
    LoadLines(factors_.b.zero_point, columns_, column_zeros);
    std::fill_n(space_.float_sums, rows_.size() * kColumns, 0.0f);
    for (int64_t done = 0; done < size_.k; done += kDepth) {
      const int64_t depth = BlockAt(done, kDepth, size_.k).size();
      for (int64_t p = 0; p < depth; ++p) {
        float* b = space_.float_b + p * kColumns;
        load(factors_.b, (done + p) * size_.n + columns_.begin, n, b);
        cpu::Binary(cpu::BinaryOp::kSub, b, column_zeros, b, n);
      }
      for (int64_t i = 0; i < rows_.size(); ++i) {
        load(factors_.a, (rows_.begin + i) * size_.k + done, depth, a);
        float* sums = space_.float_sums + i * kColumns;
        for (int64_t p = 0; p < depth; ++p) {
          const float left = a[p] - row_zeros[i];
          const float* b = space_.float_b + p * kColumns;
          for (int64_t j = 0; j < n; ++j) sums[j] += left * b[j];
        }
      }
    }
  }

  const ProductSize& size_;
  const Factors& factors_;
  IndexRange rows_;
  IndexRange columns_;
  Workspace& space_;
  bool floats_;
};

}  // namespace

void MultiplyAll(RuntimeContext& rt, const ProductSize& size, const QuantizedInput& result,
                 FunctionRef<Factors(int64_t product)> factors) {
  Tensor& y = rt.Output(0);
  const bool quantizes = result.scale != kNoInput;
  const float scale = quantizes ? ElementAs<float>(rt.Input(result.scale), 0) : 1;
  const float zero_point = quantizes ? ElementAs<float>(rt.Input(result.zero_point), 0) : 0;
  auto* spaces = rt.Scratch<Workspace>(rt.pool().size());

  const int64_t across = DivideRoundUp(size.n, kColumns);
  const int64_t per_product = DivideRoundUp(size.m, kRows) * across;
  const auto tiles = [&](int64_t begin, int64_t end, int worker) {
    for (int64_t index = begin; index < end; ++index) {
      const int64_t product = index / per_product;
      const Factors operands = factors(product);
      Tile tile(size, operands, BlockAt(index % per_product / across * kRows, kRows, size.m),
                BlockAt(index % across * kColumns, kColumns, size.n), spaces[worker]);
      tile.Sum();
      const int64_t first = product * size.m * size.n;
      if (quantizes) {
        tile.StoreCodes(scale, zero_point, y.dtype(), y.mutable_bytes() + first);
      } else {
        tile.StoreSums(y.MutableData<int32_t>() + first);
      }
    }
  };
  const int64_t work =
      std::min(size.m, kRows) * std::min(size.n, kColumns) * std::min(size.k, cpu::kGrainElements);
  rt.pool().ParallelRanges(y.size() / (size.m * size.n) * per_product, cpu::GrainFor(work), tiles);
}

}  // namespace lampo::ops::integer_product
