#include <algorithm>

#include "lampo/ops/integer/byte_product/cases_codes.h"
#include "lampo/ops/integer/quantized_gemm/attrs.h"

namespace lampo::ops::quantized_gemm {
namespace {

using byte_product::AnyCodes;
using byte_product::PowerScales;

// [5, 9] times [9, 7], both stored transposed or neither, with an alpha of 2.
CaseBuilder Start(CaseList& cases, std::string_view name, bool transposed, const Shape& per_b) {
  return Expect(cases, Format("qgemm_{}", name), kKey, 1)
      .Attr("alpha", 2.0)
      .Attr("transA", transposed ? 1 : 0)
      .Attr("transB", transposed ? 1 : 0)
      .Input(AnyCodes(kUint8, transposed ? Shape{9, 5} : Shape{5, 9}))
      .Constant(PowerScales({}))
      .Constant(AnyCodes(kUint8, {}))
      .Constant(AnyCodes(kInt8, transposed ? Shape{7, 9} : Shape{9, 7}))
      .Constant(PowerScales(per_b))
      .Constant(AnyCodes(kInt8, per_b));
}

double Value(Operands in, const Shape& at, bool transposed) {
  const double sum = byte_product::SumOver(9, [&](int64_t p) {
    return (in[kA].at(transposed ? Shape{p, at[0]} : Shape{at[0], p}) - in[kAZeroPoint][0]) *
           (in[kB].at(transposed ? Shape{at[1], p} : Shape{p, at[1]}) - in[kBZeroPoint].at(at));
  });
  return 2 * in[kAScale][0] * in[kBScale].at(at) * (sum + (in.size() > kC ? in[kC].at(at) : 0));
}

}  // namespace

void AddCases(CaseList& cases) {
  Start(cases, "to_floats", false, {})
      .Output(Formula(kFloat32, {5, 7},
                      [](Operands in, const Shape& at) { return Value(in, at, false); }));
  const std::pair<const char*, Shape> addends[] = {
      {"one", {}}, {"a_row", {7}}, {"a_column", {5, 1}}, {"a_matrix", {5, 7}}};
  for (const auto& [name, shape] : addends) {
    Start(cases, Format("adds_{}", name), true, {7})
        .Constant(Random(kInt32, shape, -9000, 9000))
        .Constant(Scalar(kFloat32, 0.25))
        .Constant(Scalar(kInt8, 3))
        .Output(Formula(kInt8, {5, 7}, [](Operands in, const Shape& at) {
          return std::clamp(std::nearbyint(4 * Value(in, at, true)) + 3, -128.0, 127.0);
        }));
  }
  Start(cases, "scale_without_zero_point", false, {})
      .SkipInput()
      .Constant(Scalar(kFloat32, 1))
      .Fails("must be given together");
  Start(cases, "short_scales", false, {6}).Fails("there are 7 columns");
  Start(cases, "short_addend", false, {}).Constant(Iota(kInt32, {5})).Fails("C is [5]");
}

}  // namespace lampo::ops::quantized_gemm
