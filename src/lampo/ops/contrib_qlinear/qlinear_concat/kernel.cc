#include "lampo/op/kernel.h"

#include <array>
#include <numeric>

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/coding.h"
#include "lampo/ops/contrib_qlinear/qlinear_concat/attrs.h"

namespace lampo::ops::qlinear_concat {
namespace {

using coded_operand::Coding;

// For each byte of one coding, the byte of the other.
std::array<uint8_t, 256> RecodingTable(const Coding& from, const Coding& to) {
  std::array<uint8_t, 256> table;
  std::array<float, 256> values;
  std::iota(table.begin(), table.end(), uint8_t{0});
  from.Decode(table.data(), values.data(), values.size());
  to.Encode(values.data(), table.data(), values.size());
  return table;
}

class CodedConcat final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    Tensor& y = rt.Output(0);
    const int axis = NormalizeAxis(rt.Attrs<QLinearConcatAttrs>().axis, y.rank());
    const int64_t rows = ElementCount(y.shape(), 0, axis);
    const int64_t stride = y.size() / rows;
    auto* to = reinterpret_cast<uint8_t*>(y.mutable_bytes());
    for (int i = QLinearConcatAttrs::kFirstPart; i < rt.input_count();
         i += QLinearConcatAttrs::kInputsPerPart) {
      const auto table = RecodingTable(Coding(rt, i + 1), Coding(rt, 0));
      const auto* from = reinterpret_cast<const uint8_t*>(rt.Input(i).bytes());
      const int64_t width = rt.Input(i).size() / rows;
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t j = 0; j < width; ++j) to[row * stride + j] = table[from[row * width + j]];
      }
      to += width;
    }
  }
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<CodedConcat>("com.microsoft:QLinearConcat");
}

}  // namespace lampo::ops::qlinear_concat
