#include "lampo/cpu/elementwise.h"
#include "lampo/ops/contrib_qlinear/coded_operand/coding.h"
#include "lampo/ops/quantize/codes/codes.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::coded_operand {

Coding::Coding(const RuntimeContext& rt, DataType type, int scale, int zero_point)
    : type_(type),
      scale_(ElementAs<float>(rt.Input(scale), 0)),
      zero_point_(rt.HasInput(zero_point) ? ElementAs<float>(rt.Input(zero_point), 0) : 0) {}

void Coding::Decode(const void* from, float* values, int64_t count) const {
  codes::Load(type_, static_cast<const std::byte*>(from), values, count);
  cpu::Binary(cpu::BinaryOp::kSub, values, zero_point_, values, count);
  cpu::Binary(cpu::BinaryOp::kMul, values, scale_, values, count);
}

void Coding::Encode(float* values, void* to, int64_t count) const {
  cpu::Binary(cpu::BinaryOp::kDiv, values, scale_, values, count);
  // An odd zero point would send a tie the other way if it were added first.
  cpu::Unary(cpu::UnaryOp::kRound, values, values, count);
  cpu::Binary(cpu::BinaryOp::kAdd, values, zero_point_, values, count);
  codes::Store(values, nullptr, type_, static_cast<std::byte*>(to), count);
}

}  // namespace lampo::ops::coded_operand
