#include "lampo/testing/cases.h"

namespace lampo::ops::concat {
namespace {

CaseBuilder AddRunsCase(CaseList& cases, DataType type, int64_t rows, int64_t left, int64_t right) {
  return Expect(cases, Format("concat_runs_of_{}_and_{}_{}", left, right, type), "Concat", 13)
      .Attr("axis", 1)
      .Input(Random(type, {rows, left}, 0, 200))
      .Input(Random(type, {rows, right}, 0, 200))
      .Output(Formula(type, {rows, left + right}, [left](Operands in, const Shape& at) {
        return at[1] < left ? in[0].at(at) : in[1].at({at[0], at[1] - left});
      }));
}

CaseBuilder Joining(CaseList& cases, std::string_view name, const Shape& a, const Shape& b,
                    int axis) {
  return Expect(cases, Format("concat_{}", name), "Concat", 13)
      .Attr("axis", axis)
      .Input(Iota(kFloat32, a))
      .Input(Iota(kFloat32, b));
}

}  // namespace

void AddCases(CaseList& cases) {
  Expect(cases, "concat_default_axis_v1", "Concat", 1)
      .Input(Iota(kFloat32, {2, 1}))
      .Input(Iota(kFloat32, {2, 1}, 2))
      .Output(Data(kFloat32, {2, 2}, {0, 2, 1, 3}));
  for (const int opset : VersionsOf("Concat")) {
    Expect(cases, Format("concat_rows_v{}", opset), "Concat", opset)
        .Attr("axis", 0)
        .Input(Iota(kFloat32, {1, 2}))
        .Input(Iota(kFloat32, {0, 2}))
        .Input(Iota(kFloat32, {2, 2}, 2))
        .Output(Iota(kFloat32, {3, 2}));
  }
  for (const DataType type : TypesOf("Concat", "T")) {
    Expect(cases, Format("concat_last_axis_{}", type), "Concat", 13)
        .Attr("axis", -1)
        .Input(Iota(type, {2, 2}))
        .Input(Iota(type, {2, 1}, 4))
        .Output(Data(type, {2, 3}, {0, 1, 4, 2, 3, 5}));
  }
  Expect(cases, "concat_constants", "Concat", 13)
      .Attr("axis", 1)
      .Constant(Iota(kInt64, {2, 1, 2}))
      .Constant(Iota(kInt64, {2, 1, 2}, 4))
      .Output(Data(kInt64, {2, 2, 2}, {0, 1, 4, 5, 2, 3, 6, 7}))
      .RunsAs({});
  Joining(cases, "empty", {0, 2}, {0, 3}, 1).Output(Iota(kFloat32, {0, 5}));
  Joining(cases, "with_nothing_vanishes", {2, 0}, {2, 3}, 1)
      .Output(Iota(kFloat32, {2, 3}))
      .RunsAs({});
  ExpectGraph(cases, "concat_keeps_what_may_not_be_empty", "Concat", 18)
      .Input("past", Iota(kFloat32, {0, 2}), {"past", ""})
      .Input("x", Iota(kFloat32, {1, 2}))
      .Node("Concat", {"past", "x"}, {"y"})
      .Attr("axis", 0)
      .Output("y", Iota(kFloat32, {1, 2}))
      .RunsAs({"Concat"});
  const auto appended = [&](std::string_view name, int64_t axis) {
    return ExpectGraph(cases, Format("concat_{}", name), "Concat", 18)
        .Input("stored", Random(kFloat32, {3, 3, 2}), {"", "", ""})
        .Input("x", Random(kFloat32, {3, 3, 2}))
        .Node("Transpose", {"stored"}, {"past"})
        .IntsAttr("perm", {1, 0, 2})
        .Node("Concat", {"past", "x"}, {"present"})
        .Attr("axis", axis)
        .Node("Transpose", {"present"}, {"y"})
        .IntsAttr("perm", {1, 0, 2})
        .Output("y");
  };
  appended("appends_in_stored_order", 1).RunsAs({"Transpose", "Concat"});
  appended("on_another_axis_keeps_its_transposes", 2).RunsAs({"Transpose", "Concat", "Transpose"});
  for (const int64_t bytes : {1, 3, 7, 15, 31, 63}) AddRunsCase(cases, kUint8, 3, bytes, bytes + 1);
  AddRunsCase(cases, kFloat32, cases.Size(9'000, 500'000), 1, 3).Benchmark();
  AddRunsCase(cases, kFloat32, cases.Size(2, 64), 17'001, 900).Benchmark();

  Joining(cases, "ranks_differ", {2, 2}, {2}, 0).Fails("the ranks differ");
  Joining(cases, "sizes_differ", {2, 2}, {2, 3}, 0).Fails("they differ on axis 1");
  Joining(cases, "bad_axis", {2}, {2}, 1).Fails("axis 1 is out of range for rank 1");
  Joining(cases, "scalars", {}, {}, 0).Fails("a scalar has no axes");
}

}  // namespace lampo::ops::concat
