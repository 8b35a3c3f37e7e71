#include "lampo/testing/cases.h"

namespace lampo::ops::coded_gather {
namespace {

constexpr std::string_view kKey = "com.microsoft:GatherBlockQuantized";
constexpr std::string_view kFused = "lampo:CodedGather";

CaseBuilder Start(CaseList& cases, std::string_view name, int block = 16) {
  return Expect(cases, Format("gather_block_quantized_{}", name), kKey, 1)
      .Attr("block_size", block);
}

// Two rows of the codes 1, 2, 3, 4 and 15, 0, 8, 7.
CaseBuilder Nibbles(CaseBuilder test, const TensorSpec& indices, DataType type = kFloat32) {
  return test.Constant(Data(kUint8, {2, 2}, {0x21, 0x43, 0x0F, 0x78}))
      .Input(indices)
      .Constant(Data(type, {2, 1}, {2, 0.5}));
}

void AddOperatorCases(CaseList& cases) {
  for (const DataType type : TypesOf(kKey, "T2")) {
    Nibbles(Start(cases, Format("nibbles_{}", type)), Ints({-1, 0}), type)
        .Output(Data(type, {2, 4}, {3.5, -4, 0, -0.5, -14, -12, -10, -8}));
  }
  Nibbles(Start(cases, "zero_points"), Scalar(kInt32, 1))
      .Constant(Data(kUint8, {2, 1}, {0xF3, 0xF1}))
      .Output(Data(kFloat32, {4}, {7, -0.5, 3.5, 3}));
  Nibbles(Start(cases, "two_bits").Attr("bits", 2), Ints({0}))
      .Output(Data(kFloat32, {1, 8}, {-2, -4, 0, -4, 2, -4, -4, -2}));
  Nibbles(Start(cases, "eight_bits").Attr("bits", 8), Ints({1}))
      .Output(Data(kFloat32, {1, 2}, {-56.5, -4}));
  Nibbles(Start(cases, "out_of_range_gives_zeros"), Ints({2, -3}))
      .Output(Data(kFloat32, {2, 4}, {0, 0, 0, 0, 0, 0, 0, 0}));
  for (const DataType type : {kInt4, kUint4}) {
    Start(cases, Format("columns_of_{}", type))
        .Attr("gather_axis", -1)
        .Attr("quantize_axis", 0)
        .Constant(Random(type, {21, 3}, type == kInt4 ? -8 : 0, 7))
        .Input(Ints({2, 0}))
        .Constant(Random(kFloat32, {2, 3}))
        .Constant(Random(type, {2, 3}, 0, 7))
        .Output(Formula(kFloat32, {21, 2}, [](Operands in, const Shape& at) {
          const auto j = static_cast<int64_t>(in[1][at[1]]);
          return (in[0].at({at[0], j}) - in[3].at({at[0] / 16, j})) * in[2].at({at[0] / 16, j});
        }));
  }
  for (const DataType type : {kFloat8E4M3Fn, kFloat8E5M2, kFloat4E2M1}) {
    Start(cases, Format("one_scale_for_{}", type), 0)
        .Constant(Data(type, {2, 3}, {1, 2, 3, -0.5, 6, 0}))
        .Input(Ints({1}))
        .Constant(Data(kFloat32, {1, 1}, {3}))
        .Output(Data(kFloat32, {1, 3}, {-1.5, 18, 0}));
  }

  Nibbles(Start(cases, "odd_blocks", 24), Ints({0})).Fails("block_size is 24");
  Nibbles(Start(cases, "three_bits").Attr("bits", 3), Ints({0})).Fails("bits is 3");
  Nibbles(Start(cases, "bytes_by_column").Attr("gather_axis", 1), Ints({0})).Fails("first axis");
  Nibbles(Start(cases, "few_zero_points"), Ints({0}))
      .Constant(Data(kUint8, {1, 1}, {0}))
      .Fails("zero_points is [1, 1]");
  Start(cases, "few_scales")
      .Constant(Random(kUint4, {2, 17}, 0, 15))
      .Input(Ints({0}))
      .Constant(Random(kFloat32, {2, 1}))
      .Fails("scales is [2, 1], but must be [2, 2]");
}

// A graph that makes "table", which is too large to be folded before any rule sees it.
CaseBuilder Table(CaseList& cases, std::string_view name, DataType type, const Shape& scales,
                  int axis, int block, DataType real = kFloat32) {
  const int low = type == kInt4 || type == kInt8 ? -8 : 0;
  return ExpectGraph(cases, Format("coded_gather_{}", name), kFused, 21)
      .Constant("codes", Random(type, {111, 301}, low, low + 15))
      .Constant("scales", Random(real, scales))
      .Constant("zeros", Random(type, scales, low, low + 15))
      .Node("DequantizeLinear", {"codes", "scales", "zeros"}, {"table"})
      .Attr("axis", axis)
      .Attr("block_size", block);
}

CaseBuilder Rows(CaseBuilder test, std::string_view table = "table") {
  return test.Input("ids", Random(kInt64, {2, 3}, -111, 110), {"batch", ""})
      .Output("y")
      .Node("Gather", {table, "ids"}, {"y"});
}

void AddRewriteCases(CaseList& cases) {
  Rows(Table(cases, "blocks", kInt4, {111, 16}, 1, 20)).RunsAs({kFused});
  Rows(Table(cases, "blocks_of_rows", kUint4, {4, 301}, 0, 32)).RunsAs({kFused});
  Rows(Table(cases, "scale_for_each_row", kInt8, {111}, 0, 0)).RunsAs({kFused});
  Rows(Table(cases, "scale_for_each_column", kUint8, {301}, 1, 0)).RunsAs({kFused});
  Rows(Table(cases, "one_scale", kUint8, {}, 1, 0)).RunsAs({kFused});
  Rows(Table(cases, "columns", kInt4, {111, 10}, 1, 32)).Attr("axis", 1).RunsAs({kFused});
  Rows(Table(cases, "through_a_cast", kInt4, {111, 10}, 1, 32, kFloat16)
           .Node("Cast", {"table"}, {"wide"})
           .Attr("to", kFloat32),
       "wide")
      .RunsAs({kFused, "Cast"});
  Rows(Table(cases, "not_through_arithmetic", kInt8, {}, 1, 0).Node("Abs", {"table"}, {"sizes"}),
       "sizes")
      .RunsAs({"Gather"});
  Table(cases, "index_out_of_range", kInt8, {}, 1, 0)
      .Input("ids", Ints({111}))
      .Node("Gather", {"table", "ids"}, {"y"})
      .Output("y")
      .Fails("111");
}

}  // namespace

void AddCases(CaseList& cases) {
  AddOperatorCases(cases);
  AddRewriteCases(cases);
}

}  // namespace lampo::ops::coded_gather
