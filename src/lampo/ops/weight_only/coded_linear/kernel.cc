#include "lampo/op/kernel.h"

#include <algorithm>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/cpu/coded_product.h"
#include "lampo/cpu/scratch.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/weight_only/coded_linear/coded_kernel.h"

namespace lampo::ops::coded_linear {
namespace {

const uint8_t* CodesOf(const Tensor& tensor) {
  return reinterpret_cast<const uint8_t*>(tensor.bytes());
}

cpu::CodedWeight PackedWeight(const WeightCoding& coding, const Tensor& codes, const Tensor& scales,
                              const Tensor* zeros) {
  const auto bits = static_cast<int>(coding.packed_bits);
  const int64_t blocks = DivideRoundUp(coding.k, coding.block_size);
  cpu::CodedWeight weight{
      .k = codes.size() == 0 ? 0 : coding.k,
      .n = coding.n,
      .block = coding.block_size,
      .codes = {CodesOf(codes), bits, bits, false, 1, CheckedMul(blocks, coding.block_size)},
      .scales = {scales.bytes(), 1, blocks},
      .uniform_zero = 1 << (bits - 1)};
  if (zeros != nullptr && zeros->dtype() == kUint8) {
    weight.zero_points = cpu::ZeroStorage::kCodes;
    weight.zero_codes = {CodesOf(*zeros), bits, bits, false, 1, RoundUp(blocks, 8 / bits)};
  } else if (zeros != nullptr) {
    weight.zero_points = cpu::ZeroStorage::kFloats;
    weight.zero_floats = {zeros->bytes(), 1, blocks};
  }
  return weight;
}

cpu::CodedWeight PlainWeight(const WeightCoding& coding, bool transposed, const Tensor& codes,
                             const Tensor& scales, const Tensor* zeros) {
  const DataType type = codes.dtype();
  cpu::CodedWeight weight{.k = coding.k,
                          .n = coding.n,
                          .block = coding.block_size > 0 ? coding.block_size : coding.k,
                          .codes = {.data = CodesOf(codes),
                                    .bits = ElementBits(type),
                                    .is_signed = type == kInt8 || type == kInt4 || type == kInt2,
                                    .row_stride = transposed ? 1 : coding.n,
                                    .column_stride = transposed ? coding.k : 1},
                          .scales = {scales.bytes(), 0, scales.size() == 1 ? 0 : 1}};
  if (coding.block_size > 0) {
    weight.scales.row_stride = transposed ? 1 : coding.n;
    weight.scales.column_stride = transposed ? scales.dim(1) : 1;
  }
  weight.uniform_zero = static_cast<int32_t>(weight.codes.offset());
  if (zeros != nullptr) {
    weight.zero_points = cpu::ZeroStorage::kCodes;
    weight.zero_codes = weight.codes;
    weight.zero_codes.data = CodesOf(*zeros);
    weight.zero_codes.row_stride = weight.scales.row_stride;
    weight.zero_codes.column_stride = weight.scales.column_stride;
  }
  return weight;
}

cpu::CodedWeight WeightOf(const CodedLinearAttrs& attrs, const Tensor& codes, const Tensor& scales,
                          const Tensor* zeros) {
  return attrs.coding.packed_bits != 0
             ? PackedWeight(attrs.coding, codes, scales, zeros)
             : PlainWeight(attrs.coding, attrs.linear.transpose_weight, codes, scales, zeros);
}

const int32_t* CheckedGroups(const Tensor& groups, const cpu::CodedWeight& weight) {
  const int64_t blocks = DivideRoundUp(weight.k, weight.block);
  for (const int32_t group : groups.Span<int32_t>().first(weight.k)) {
    if (group < 0 || group >= blocks) Fail("g_idx names block {}, but there are {}", group, blocks);
  }
  return groups.Data<int32_t>();
}

class CodedLinear final : public CodedKernel {
 public:
  static constexpr bool CanRunInPlace() { return true; }
  static constexpr uint32_t InPlaceInputs() { return 1U << LinearAttrs::kResidual; }

  explicit CodedLinear(const Operation& op) : CodedKernel({op.Attrs<CodedLinearAttrs>()}) {}
};

}  // namespace

void CodedKernel::Prepare(PrepareContext& ctx) {
  const Tensor* codes = ctx.Constant(1);
  const Tensor* scales = ctx.Constant(operands_.scales);
  const Tensor* zeros = ctx.Constant(operands_.zero_points);
  if (codes == nullptr || scales == nullptr || ctx.op().HasInput(operands_.groups) ||
      (zeros == nullptr && ctx.op().HasInput(operands_.zero_points))) {
    return;
  }
  const cpu::CodedWeight weight = WeightOf(operands_.attrs, *codes, *scales, zeros);
  if (!cpu::NibbleMatrix::CanPack(weight)) return;
  packed_.emplace(weight, ctx.pool(), ctx.store());
  for (const int input : {1, operands_.scales, operands_.zero_points}) ctx.Release(input);
}

void CodedKernel::Run(RuntimeContext& rt) const {
  const auto& [linear, coding] = operands_.attrs;
  const auto floats = [&](int input) {
    return rt.HasInput(input) ? rt.Input(input).Data<float>() : nullptr;
  };
  const cpu::CodedProduct product{
      .m = rt.Output(0).size() / coding.n,
      .a = floats(0),
      .c = rt.Output(0).MutableData<float>(),
      .stage = {.alpha = linear.alpha,
                .bias = floats(operands_.bias),
                .residual = floats(operands_.residual),
                .residual_stride = coding.n,
                .residual_after_activation = linear.residual_after_activation,
                .activation = linear.activation.value},
      .scratch = rt.Scratch<std::byte>(cpu::kGemmScratch * rt.pool().size())};
  if (packed_) {
    using enum cpu::RowPrecision;
    const cpu::RowPrecision precision = coding.rounds_rows ? kBytes : kFull;
    const int64_t rows = coding.rounds_rows ? product.m : std::min(product.m, cpu::kMaxSplitRows);
    std::byte* row_scratch =
        rt.Scratch<std::byte>(rows * cpu::IntegerRowBytes(coding.k, precision));
    return cpu::MultiplyCoded(product, *packed_, precision, row_scratch, rt.pool());
  }
  cpu::CodedWeight weight = WeightOf(operands_.attrs, rt.Input(1), rt.Input(operands_.scales),
                                     rt.OptionalInput(operands_.zero_points));
  if (rt.HasInput(operands_.groups))
    weight.groups = CheckedGroups(rt.Input(operands_.groups), weight);
  cpu::MultiplyCoded(product, weight, rt.pool());
}

void AddKernels(Registrar& registrar) { registrar.Kernel<CodedLinear>("lampo:CodedLinear"); }

}  // namespace lampo::ops::coded_linear
