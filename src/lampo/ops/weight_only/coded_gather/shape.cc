#include <bit>

#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/weight_only/coded_gather/attrs.h"

namespace lampo::ops::coded_gather {
namespace {

void CheckContribForm(ShapesContext& ctx, int gather_axis, int quantize_axis) {
  const auto& attrs = ctx.Attrs<CodedGatherAttrs>();
  const DataType type = ctx.InputType(kData);
  const bool floats = !IsInteger(type);
  const bool usual =
      attrs.block_size >= 16 && std::has_single_bit(static_cast<uint64_t>(attrs.block_size));
  if (!usual && !(floats && attrs.block_size == 0)) {
    Fail("block_size is {}, but must be a power of two, and at least 16", attrs.block_size);
  }
  if (floats) {
    if (ctx.HasInput(kZeroPoints)) Fail("{} data takes no zero points", type);
  } else if (type != kUint8) {
    if (attrs.bits != 4) Fail("bits is {}, but the data is {}", attrs.bits, type);
  } else if (attrs.bits != 2 && attrs.bits != 4 && attrs.bits != 8) {
    Fail(ErrorKind::kUnsupported, "bits is {}, but must be 2, 4 or 8", attrs.bits);
  } else if (gather_axis != 0 || quantize_axis == 0 || quantize_axis != ctx.InputRank(kData) - 1) {
    Fail(ErrorKind::kUnsupported,
         "uint8 data must be gathered along its first axis and quantised along another, the last, "
         "but gather_axis is {} and quantize_axis is {}",
         attrs.gather_axis, attrs.quantize_axis);
  }
}

void InferCodedGather(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<CodedGatherAttrs>();
  const DataType type = ctx.InputType(kData);
  if (type == kUndefined) ctx.Abandon();
  ctx.RequireRankAtLeast(kData, 1);
  const int rank = ctx.InputRank(kData);
  const int axis = NormalizeAxis(attrs.gather_axis, rank);
  const int blocked = NormalizeAxis(attrs.quantize_axis, rank);
  if (attrs.block_size < 0) Fail("block_size is {}, but must not be negative", attrs.block_size);
  if (!attrs.standard) CheckContribForm(ctx, axis, blocked);

  const int64_t per_element = attrs.CodesPerElement(type);
  SymShape table = ctx.InputShape(kData);
  table.back() = table.back() * per_element;
  SymShape blocks = table;
  blocks[blocked] =
      attrs.block_size > 0 ? CeilDiv(table[blocked], attrs.block_size) : Min(table[blocked], 1);
  ctx.RequireRank(kScales, rank);
  SymShape scales = ctx.InputShape(kScales);
  for (int i = 0; i < rank; ++i) {
    const bool stretches = i != blocked && (attrs.standard || !IsInteger(type));
    ctx.Require(stretches ? EqualOrOne(scales[i], blocks[i]) : Equal(scales[i], blocks[i]),
                "scales is {}, but must be {} to have one for each block", scales, blocks);
  }
  if (ctx.HasInput(kZeroPoints)) {
    scales.back() = CeilDiv(scales.back(), per_element);
    ctx.RequireRank(kZeroPoints, rank);
    const SymShape& zeros = ctx.InputShape(kZeroPoints);
    for (int i = 0; i < rank; ++i) {
      ctx.Require(Equal(zeros[i], scales[i]), "zero_points is {}, but must be {}", zeros, scales);
    }
  }

  const SymShape& indices = ctx.InputShape(kIndex);
  SymShape shape(table.begin(), table.begin() + axis);
  shape.append(indices.begin(), indices.end());
  shape.append(table.begin() + axis + 1, table.end());
  ctx.SetOutputShape(0, shape);
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("com.microsoft:GatherBlockQuantized", InferCodedGather);
  registrar.ShapeFn("lampo:CodedGather", InferCodedGather);
}

}  // namespace lampo::ops::coded_gather
