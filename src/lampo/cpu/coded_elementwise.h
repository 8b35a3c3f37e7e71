// Element-wise functions from runs of codes to codes, on the calling thread.
#pragma once

#include <cstdint>
#include <optional>

#include "lampo/cpu/coding.h"

namespace lampo::cpu {

inline constexpr int kCodeCount = 256;

/// output[i] = table[input[i]], where the table has kCodeCount entries. `output` may be `input`.
void LookUp(const uint8_t* table, const uint8_t* input, uint8_t* output, int64_t count);

enum class CodedOp : uint8_t { kAdd, kSub, kMul };

/// A run of codes or, with no coding, of floats.
struct CodedOperand {
  const void* data = nullptr;
  std::optional<Coding> coding;
};

/// Decodes the operands, combines them and encodes the result, rounding to float32 at each step.
/// `output` may be an operand that holds codes.
void CodedBinary(CodedOp op, const CodedOperand& a, const CodedOperand& b, const Encoding& result,
                 uint8_t* output, int64_t count);

}  // namespace lampo::cpu
