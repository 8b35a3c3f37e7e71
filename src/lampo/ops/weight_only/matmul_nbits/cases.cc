#include "lampo/testing/cases.h"

#include "lampo/base/checked.h"

namespace lampo::ops::matmul_nbits {
namespace {

constexpr std::string_view kKey = "com.microsoft:MatMulNBits";
constexpr std::string_view kLowered = "lampo:CodedLinear";

struct Sizes {
  int64_t rows = 2;
  int64_t k = 40;
  int64_t n = 19;
  int64_t block = 16;
  int64_t bits = 4;

  int64_t blocks() const { return DivideRoundUp(k, block); }
  TensorSpec Codes() const { return Random(kUint8, {n, blocks(), block * bits / 8}, 0, 255); }
  TensorSpec Scales(DataType type = kFloat32) const {
    const double limit = 1.0 / (1 << bits);
    return Random(type, {n, blocks()}, -limit, limit);
  }
  TensorSpec Zeros() const {
    return Random(kUint8, {n, DivideRoundUp(blocks() * bits, 8)}, 0, 255);
  }
  CaseBuilder On(CaseBuilder test) const {
    return test.Attr("K", k).Attr("N", n).Attr("block_size", block).Attr("bits", bits);
  }
};

// Code `index` of the bytes from `first` on.
double CodeAt(const Operand& bytes, int64_t first, int64_t index, int64_t bits) {
  const auto byte = static_cast<int>(bytes[first + index * bits / 8]);
  return byte >> (index * bits % 8) & ((1 << bits) - 1);
}

TensorSpec Product(const Sizes& s, DataType type = kFloat32, bool float_zeros = false) {
  return Formula(type, {s.rows, s.n}, [=](Operands in, const Shape& at) {
    const auto has = [&](size_t input) { return in.size() > input && !in[input].shape().empty(); };
    const int64_t j = at[1];
    double sum = has(5) ? in[5][j] : 0;
    for (int64_t p = 0; p < s.k; ++p) {
      const int64_t block = has(4) ? static_cast<int64_t>(in[4][p]) : p / s.block;
      double zero = 1 << (s.bits - 1);
      if (has(3)) {
        zero =
            float_zeros ? in[3].at({j, block}) : CodeAt(in[3], j * in[3].shape()[1], block, s.bits);
      }
      const double code = CodeAt(in[1], j * in[1].size() / s.n, p, s.bits);
      sum += in[0].at({at[0], p}) * (code - zero) * in[2].at({j, block});
    }
    return sum;
  });
}

CaseBuilder Start(CaseList& cases, std::string_view name, const Sizes& s,
                  DataType type = kFloat32) {
  return s.On(Expect(cases, Format("matmul_nbits_{}", name), kKey, 1))
      .Input(Random(type, {s.rows, s.k}));
}

CaseBuilder WithWeight(CaseList& cases, std::string_view name, const Sizes& s) {
  return Start(cases, name, s).Constant(s.Codes()).Constant(s.Scales()).Tolerance(1e-5, 1e-5);
}

void AddProducts(CaseList& cases) {
  for (const int64_t bits : {2, 4, 8}) {
    for (const int64_t rows : {1, 14}) {
      const Sizes s{.rows = rows, .bits = bits};
      const std::string name = Format("{}_bits_{}_rows", bits, rows);
      WithWeight(cases, name, s).Output(Product(s)).RunsAs({kLowered});
      WithWeight(cases, name + "_zero_points", s).Constant(s.Zeros()).Output(Product(s));
      WithWeight(cases, name + "_float_zero_points", s)
          .Constant(Random(kFloat32, {s.n, s.blocks()}, 0, 1 << bits))
          .Output(Product(s, kFloat32, true));
    }
  }
  for (const int64_t block : {32, 128, 512}) {
    const Sizes s{.k = 600, .block = block};
    WithWeight(cases, Format("blocks_of_{}", block), s).Constant(s.Zeros()).Output(Product(s));
  }
  const Sizes s;
  for (const DataType type : TypesOf(kKey, "T1")) {
    Start(cases, Format("bias_{}", type), s, type)
        .Constant(s.Codes())
        .Constant(s.Scales(type))
        .SkipInput()
        .SkipInput()
        .Constant(Random(type, {s.n}))
        .Output(Product(s, type));
  }
  // Each of 40 elements moves by at most 1/254, and meets a weight of at most 1/2.
  WithWeight(cases, "rounded_rows", s)
      .Attr("accuracy_level", 4)
      .Output(Product(s))
      .Tolerance(0, 0.08);
  Start(cases, "weight_is_an_input", s)
      .Input(s.Codes())
      .Input(s.Scales())
      .Input(s.Zeros())
      .Output(Product(s))
      .RunsAs({kKey});
  WithWeight(cases, "reordered_blocks", s)
      .Constant(s.Zeros())
      .Constant(Random(kInt32, {s.k}, 0, 2))
      .Output(Product(s))
      .RunsAs({kKey});
  WithWeight(cases, "blocks_listed_in_order", s)
      .SkipInput()
      .Constant(Formula(kInt32, {s.k}, [](Operands, const Shape& at) { return at[0] >> 4; }))
      .Output(Product(s))
      .RunsAs({kLowered});
  Start(cases, "empty_codes_leave_the_bias", {.n = 2})
      .Constant(Data(kUint8, {2, 0, 8}, {}))
      .Constant(Data(kFloat32, {0}, {}))
      .SkipInput()
      .SkipInput()
      .Constant(Data(kFloat32, {2}, {3, 4}))
      .Output(Data(kFloat32, {2, 2}, {3, 4, 3, 4}));
  // The codes are 1, 2 and 15, from the low half of each byte up.
  Sizes{.k = 3, .n = 1}
      .On(Expect(cases, "matmul_nbits_vector", kKey, 1))
      .Input(Data(kFloat32, {3}, {1, 10, 100}))
      .Constant(Data(kUint8, {1, 1, 8}, {0x21, 0xFF, 9, 9, 9, 9, 9, 9}))
      .Constant(Data(kFloat32, {1}, {0.5}))
      .Output(Data(kFloat32, {1}, {316.5}));
  const Sizes large{.rows = 1, .k = cases.Size(64, 768), .n = cases.Size(40, 2304), .block = 32};
  WithWeight(cases, "one_token", large).Output(Product(large)).Benchmark();
}

void AddRewrites(CaseList& cases) {
  const Sizes s{.k = 32, .n = 32};
  const auto layer = [&](std::string_view name) {
    return s.On(ExpectGraph(cases, Format("matmul_nbits_{}", name), kKey, 21)
                    .Input("x", Random(kFloat32, {2, 3, 32}), {"batch", "", ""})
                    .Constant("codes", s.Codes())
                    .Constant("scales", s.Scales())
                    .Constant("bias", Random(kFloat32, {32}))
                    .Output("y")
                    .Tolerance(1e-4, 1e-5)
                    .Node(kKey, {"x", "codes", "scales"}, {"p"}));
  };
  layer("absorbs_what_follows")
      .Node("Add", {"p", "bias"}, {"biased"})
      .Node("Gelu", {"biased"}, {"active"})
      .Node("Add", {"active", "x"}, {"y"})
      .RunsAs({kLowered});
  layer("takes_a_norms_residual")
      .Node("com.microsoft:SkipSimplifiedLayerNormalization", {"p", "x", "bias"}, {"y"})
      .RunsAs({kLowered, "RMSNormalization"});
  layer("computes_picked_rows_only")
      .Constant("last", Scalar(kInt64, -1))
      .Node("Gather", {"p", "last"}, {"y"})
      .Attr("axis", 1)
      .RunsAs({"Gather", kLowered});
}

void AddErrors(CaseList& cases) {
  const Sizes s;
  WithWeight(cases, "three_bits", {.bits = 3}).Fails("bits is 3");
  WithWeight(cases, "short_blocks", {.block = 8}).Fails("block_size is 8");
  WithWeight(cases, "odd_blocks", {.block = 24}).Fails("power of two");
  WithWeight(cases, "unknown_accuracy", s).Attr("accuracy_level", 5).Fails("accuracy_level is 5");
  WithWeight(cases, "gpu_layout", s).Attr("weight_prepacked", 1).Fails("weight_prepacked is 1");
  WithWeight(cases, "few_zero_points", s)
      .Constant(Random(kUint8, {s.n, 1}, 0, 255))
      .Fails("zero_points is [19, 1], but must be [19, 2]");
  WithWeight(cases, "few_groups", s).SkipInput().Constant(Iota(kInt32, {3})).Fails("g_idx has 3");
  WithWeight(cases, "unknown_group", s).SkipInput().Input(Iota(kInt32, {s.k})).Fails("block 3");
  WithWeight(cases, "short_bias", s)
      .SkipInput()
      .SkipInput()
      .Constant(Random(kFloat32, {3}))
      .Fails("bias must have 19");
  Start(cases, "few_codes", s)
      .Constant(Sizes{.k = 32}.Codes())
      .Constant(s.Scales())
      .Fails("B is [19, 2, 8], but must be [19, 3, 8]");
  Start(cases, "transposed_scales", s)
      .Constant(s.Codes())
      .Constant(Random(kFloat32, {3, 19}))
      .Fails("scales is [3, 19]");
  s.On(Expect(cases, "matmul_nbits_short_rows", kKey, 1))
      .Input(Random(kFloat32, {2, 39}))
      .Constant(s.Codes())
      .Constant(s.Scales())
      .Fails("inner dimensions differ");
}

}  // namespace

void AddCases(CaseList& cases) {
  AddProducts(cases);
  AddRewrites(cases);
  AddErrors(cases);
}

}  // namespace lampo::ops::matmul_nbits
