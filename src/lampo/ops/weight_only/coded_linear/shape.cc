#include "lampo/ops/linalg/matmul/shape.h"

#include <bit>

#include "lampo/base/checked.h"
#include "lampo/cpu/scratch.h"
#include "lampo/cpu/scratch_nibbles.h"
#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/weight_only/coded_linear/operands.h"

namespace lampo::ops::coded_linear {
namespace {

void RequireShape(ShapesContext& ctx, int index, const SymShape& shape) {
  const SymShape& given = ctx.InputShape(index);
  bool same = given.size() == shape.size();
  for (size_t i = 0; same && i < shape.size(); ++i) same = ctx.Check(Equal(given[i], shape[i]));
  if (!same) Fail("{} is {}, but must be {}", ctx.op().InputName(index), given, shape);
}

// Older files flatten these tables.
void RequireTable(ShapesContext& ctx, int index, int64_t rows, int64_t columns) {
  RequireShape(
      ctx, index,
      ctx.InputRank(index) == 1 ? SymShape{CheckedMul(rows, columns)} : SymShape{rows, columns});
}

// Returns false if the codes are empty, which leaves the product out.
bool CheckPackedWeight(ShapesContext& ctx, const CodedOperands& operands) {
  const WeightCoding& coding = operands.attrs.coding;
  const int64_t bits = coding.packed_bits;
  if (coding.block_size < 16 || !std::has_single_bit(static_cast<uint64_t>(coding.block_size))) {
    Fail("block_size is {}, but must be a power of two, and at least 16", coding.block_size);
  }
  if (bits != 2 && bits != 4 && bits != 8) Fail("packed_bits is {}, but must be 2, 4 or 8", bits);
  const int64_t blocks = DivideRoundUp(coding.k, coding.block_size);
  SymShape shape{coding.n, blocks, coding.block_size / 8 * bits};
  const SymShape& given = ctx.InputShape(1);
  if (ctx.InputType(1) != kUint8) Fail("packed codes must be uint8, not {}", ctx.InputType(1));
  const SymDim count = ElementCount(given);
  if (count == 0) {
    for (size_t i = 0; i < std::min(shape.size(), given.size()); ++i) {
      if (given[i] == 0) shape[i] = 0;
    }
  } else if (!ctx.Assume(AtLeast(count, 1))) {
    ctx.Abandon();
  }
  RequireShape(ctx, 1, shape);
  if (count == 0) return false;
  RequireTable(ctx, operands.scales, coding.n, blocks);
  if (ctx.HasInput(operands.zero_points)) {
    const DataType type = ctx.InputType(operands.zero_points);
    if (type == kUndefined) ctx.Abandon();
    if (type != kUint8 && !kFloats.Contains(type)) Fail("packed zero points cannot be {}", type);
    RequireTable(ctx, operands.zero_points, coding.n,
                 type == kUint8 ? DivideRoundUp(blocks, 8 / bits) : blocks);
  }
  return true;
}

void CheckPlainWeight(ShapesContext& ctx, const CodedOperands& operands) {
  const WeightCoding& coding = operands.attrs.coding;
  const auto oriented = [&](int64_t rows) {
    return operands.attrs.linear.transpose_weight ? SymShape{coding.n, rows}
                                                  : SymShape{rows, coding.n};
  };
  RequireShape(ctx, 1, oriented(coding.k));
  if (coding.block_size < 0) Fail("block_size is {}, but must not be negative", coding.block_size);
  const SymDim count = ElementCount(ctx.InputShape(operands.scales));
  if (coding.block_size > 0) {
    RequireShape(ctx, operands.scales, oriented(DivideRoundUp(coding.k, coding.block_size)));
  } else {
    ctx.Require(EqualOrOne(count, coding.n), "there are {} scales for {} columns", count, coding.n);
  }
  if (!ctx.HasInput(operands.zero_points)) return;
  const SymTensor& zeros = ctx.Input(operands.zero_points);
  ctx.Require(Equal(ElementCount(ctx.InputShape(operands.zero_points)), count),
              "there must be a zero point for each of the {} scales", count);
  if (zeros.dtype() != ctx.InputType(1)) Fail("the zero points must have the type of the codes");
}

}  // namespace

void InferCodedProduct(ShapesContext& ctx, const CodedOperands& operands) {
  const WeightCoding& coding = operands.attrs.coding;
  if (coding.k < 0 || coding.n < 0) {
    Fail("K is {} and N is {}, but neither may be negative", coding.k, coding.n);
  }
  // With an empty weight no tensor bounds K, from which the scratch memory is worked out.
  constexpr int64_t kLargestDepth = int64_t{1} << 40;
  if (coding.k > kLargestDepth) Fail("K is {}, but may be at most {}", coding.k, kLargestDepth);
  if (coding.packed_bits == 0) {
    CheckPlainWeight(ctx, operands);
  } else if (CheckPackedWeight(ctx, operands) && ctx.HasInput(operands.groups)) {
    // The list may go on to the end of the last block.
    ctx.RequireRank(operands.groups, 1);
    const SymDim& listed = ctx.InputShape(operands.groups)[0];
    const int64_t padded = RoundUp(coding.k, coding.block_size);
    ctx.Require(Equal((listed - coding.k) * (listed - padded), 0),
                "g_idx has {} elements, but K is {}", listed, coding.k);
  }

  ctx.RequireRankAtLeast(0, 1);
  SymShape shape = ctx.InputShape(0);
  ctx.Require(Equal(shape.back(), coding.k), "inner dimensions differ: {} is {}, but K is {}",
              ctx.op().InputName(0), shape, coding.k);
  shape.back() = coding.n;
  ctx.SetOutputShape(0, shape);
  if (ctx.HasInput(operands.bias)) {
    const SymShape& bias = ctx.InputShape(operands.bias);
    ctx.Require(Equal(ElementCount(bias), coding.n), "bias must have {} elements, but is {}",
                coding.n, bias);
  }
  if (ctx.HasInput(operands.residual)) RequireShape(ctx, operands.residual, shape);
}

SymDim CodedProductScratch(ShapesContext& ctx, const CodedOperands& operands) {
  using enum cpu::RowPrecision;
  const WeightCoding& coding = operands.attrs.coding;
  const SymShape& x = ctx.InputShape(0);
  const SymDim rows = ElementCount(SymShape(x.begin(), x.end() - 1));
  const SymDim bytes = coding.rounds_rows
                           ? rows * cpu::IntegerRowBytes(coding.k, kBytes)
                           : Min(rows, cpu::kMaxSplitRows) * cpu::IntegerRowBytes(coding.k, kFull);
  return cpu::kGemmScratch * ctx.threads() + ScratchFor(bytes, 1);
}

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:CodedLinear", [](ShapesContext& ctx) {
    InferCodedProduct(ctx, {ctx.Attrs<CodedLinearAttrs>()});
  });
  registrar.PeakMemoryFn("lampo:CodedLinear", [](ShapesContext& ctx) {
    return CodedProductScratch(ctx, {ctx.Attrs<CodedLinearAttrs>()});
  });
  registrar.FlopsFn("lampo:CodedLinear", MatMulFlops);
}

}  // namespace lampo::ops::coded_linear
