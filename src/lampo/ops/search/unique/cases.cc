#include "lampo/testing/cases.h"

namespace lampo::ops::unique {

void AddCases(CaseList& cases) {
  for (const DataType type : TypesOf("Unique", "T")) {
    Expect(cases, Format("unique_sorted_{}", type), "Unique", 28)
        .Input(Data(type, {2, 2}, {1, 1, 0, 1}))
        .Output(Data(type, {2}, {0, 1}))
        .Output(Ints({2, 0}))
        .Output(Ints({1, 1, 0, 1}))
        .Output(Ints({1, 3}));
  }
  Expect(cases, "unique_in_order_of_appearance", "Unique", 11)
      .Attr("sorted", 0)
      .Input(Ints({5, -2, 5, 9, -2}))
      .Output(Ints({5, -2, 9}))
      .SkipOutput()
      .Output(Ints({0, 1, 0, 2, 1}));
  Expect(cases, "unique_columns", "Unique", 11)
      .Attr("axis", -1)
      .Input(Data(kInt32, {2, 4}, {1, 1, 0, 1, 5, 4, 9, 5}))
      .Output(Data(kInt32, {2, 3}, {0, 1, 1, 9, 4, 5}))
      .Output(Ints({2, 1, 0}));
  Expect(cases, "unique_nans_and_zeros_are_equal", "Unique", 11)
      .Input(Data(kFloat32, {5}, {kNaN, 0, -kInf, -0.0, kNaN}))
      .Output(Data(kFloat32, {3}, {-kInf, 0, kNaN}))
      .SkipOutput()
      .SkipOutput()
      .Output(Ints({1, 2, 2}));
  Expect(cases, "unique_scalar", "Unique", 11)
      .Input(Scalar(kInt64, 7))
      .Output(Ints({7}))
      .Output(Ints({0}));
  Expect(cases, "unique_empty", "Unique", 11).Input(Ints({})).Output(Ints({})).Output(Ints({}));
  Expect(cases, "unique_empty_columns_are_equal", "Unique", 11)
      .Attr("axis", -1)
      .Input(Iota(kFloat32, {0, 129}))
      .Output(Iota(kFloat32, {0, 1}))
      .Output(Ints({0}));
  Expect(cases, "unique_empty_rows_are_equal", "Unique", 11)
      .Attr("axis", 0)
      .Input(Iota(kFloat32, {3, 0}))
      .Output(Iota(kFloat32, {1, 0}))
      .Output(Ints({0}));
  Expect(cases, "unique_bad_axis", "Unique", 11)
      .Attr("axis", 1)
      .Input(Ints({1}))
      .Fails("axis 1 is out of range");
  // 301 values round zero, in a shuffled order, each of them twice.
  for (const DataType type : {kInt16, kFloat32, kInt64, kFloat64}) {
    const auto value = [](Operands, const Shape& at) {
      return static_cast<double>(at[0] * 3 % 301 - 150);
    };
    const auto first = [](Operands, const Shape& at) {
      return static_cast<double>(at[0] * 201 % 301);  // 201 undoes the 3
    };
    Expect(cases, Format("unique_of_both_signs_{}", type), "Unique", 11)
        .Input(Formula(type, {602}, value))
        .Output(Iota(type, {301}, -150))
        .Output(Formula(kInt64, {301}, first));
  }
  Expect(cases, "unique_of_many_repeats", "Unique", 11)
      .Input(
          Formula(kFloat32, {cases.Size(3000, 100'000)},
                  [](Operands, const Shape& at) { return static_cast<double>(at[0] * 37 % 1000); }))
      .Output(Iota(kFloat32, {1000}))
      .Benchmark();
}

}  // namespace lampo::ops::unique
