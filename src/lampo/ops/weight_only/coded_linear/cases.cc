#include "lampo/testing/cases.h"

namespace lampo::ops::coded_linear {
namespace {

constexpr std::string_view kKey = "lampo:CodedLinear";
// A smaller weight would be folded before any rule sees it.
constexpr int64_t kDepth = 200;
constexpr int64_t kColumns = 170;

struct Weight {
  DataType codes = kInt4;
  Shape shape = {kDepth, kColumns};
  Shape scales = {7, kColumns};
  int axis = 0;
  int block = 32;
  bool zero_points = true;
  DataType real = kFloat32;
};

TensorSpec Codes(DataType type, const Shape& shape) {
  const int count = 1 << ElementBits(type);
  const int low = type == kInt8 || type == kInt4 || type == kInt2 ? -count / 2 : 0;
  return Random(type, shape, low, low + count - 1);
}

// A graph that makes "w" and has the output "y".
CaseBuilder Dequantized(CaseList& cases, std::string_view name, const Weight& w) {
  const double limit = 0.25 / (1 << ElementBits(w.codes));
  return ExpectGraph(cases, Format("coded_linear_{}", name), kKey, 25)
      .Constant("codes", Codes(w.codes, w.shape))
      .Constant("scales", Random(w.real, w.scales, -limit, limit))
      .Constant("zeros", Codes(w.codes, w.scales))
      .Node("DequantizeLinear", {"codes", "scales", w.zero_points ? "zeros" : ""}, {"w"})
      .Attr("axis", w.axis)
      .Attr("block_size", w.block)
      .Output("y")
      .Tolerance(1e-4, w.real == kFloat32 ? 1e-5 : 5e-3);
}

CaseBuilder Multiplied(CaseList& cases, std::string_view name, const Weight& w) {
  return Dequantized(cases, name, w)
      .Input("x", Random(kFloat32, {2, kDepth}), {"rows", ""})
      .Node("MatMul", {"x", "w"}, {"y"});
}

}  // namespace

void AddCases(CaseList& cases) {
  for (const DataType type : TypesOf(kKey, "TW")) {
    Multiplied(cases, Format("blocks_of_{}", type), {type}).RunsAs({kKey});
    Multiplied(cases, Format("symmetric_{}", type), {.codes = type, .zero_points = false})
        .RunsAs({kKey});
  }
  Multiplied(cases, "per_column", {.codes = kInt8, .scales = {kColumns}, .axis = -1, .block = 0})
      .RunsAs({kKey});
  Multiplied(cases, "per_tensor", {.codes = kUint8, .scales = {}, .block = 0}).RunsAs({kKey});
  Multiplied(cases, "blocks_of_48", {.scales = {5, kColumns}, .block = 48}).RunsAs({kKey});

  const Weight transposed{.shape = {kColumns, kDepth}, .scales = {kColumns, 7}, .axis = 1};
  Weight narrow = transposed;
  narrow.real = kFloat16;
  Dequantized(cases, "through_transpose_and_cast", narrow)
      .Input("x", Random(kFloat32, {2, 7, kDepth}))
      .Node("Transpose", {"w"}, {"t"})
      .Node("Cast", {"t"}, {"wide"})
      .Attr("to", kFloat32)
      .Node("MatMul", {"x", "wide"}, {"y"})
      .RunsAs({kKey});
  Dequantized(cases, "float16", {.real = kFloat16})
      .Input("x", Random(kFloat16, {2, kDepth}))
      .Node("MatMul", {"x", "w"}, {"y"})
      .RunsAs({"Cast", kKey, "Cast"});
  Dequantized(cases, "from_gemm", transposed)
      .Input("x", Random(kFloat32, {3, kDepth}))
      .Constant("c", Random(kFloat32, {kColumns}))
      .Node("Gemm", {"x", "w", "c"}, {"y"})
      .Attr("transB", 1)
      .Attr("alpha", 0.5)
      .Attr("beta", 2.0)
      .RunsAs({kKey});
  Dequantized(cases, "from_gemm_of_columns", {})
      .Input("x", Random(kFloat32, {kDepth, 3}))
      .Input("c", Random(kFloat32, {3, 1}))
      .Node("Gemm", {"x", "w", "c"}, {"y"})
      .Attr("transA", 1)
      .RunsAs({"Transpose", kKey, "Add"});

  Multiplied(cases, "not_blocks_across_columns", {.scales = {kDepth, 6}, .axis = 1})
      .RunsAs({"lampo:Linear"});
  Multiplied(cases, "not_a_scale_for_each_depth", {.scales = {kDepth}, .block = 0})
      .RunsAs({"lampo:Linear"});
  Multiplied(cases, "not_blocks_of_20", {.scales = {10, kColumns}, .block = 20})
      .RunsAs({"lampo:Linear"});
  Dequantized(cases, "not_through_a_cast_to_integers", {})
      .Input("x", Random(kFloat32, {2, kDepth}))
      .Node("Cast", {"w"}, {"whole"})
      .Attr("to", kInt32)
      .Node("Cast", {"whole"}, {"real"})
      .Attr("to", kFloat32)
      .Node("MatMul", {"x", "real"}, {"y"})
      .RunsAs({"lampo:Linear"});
}

}  // namespace lampo::ops::coded_linear
