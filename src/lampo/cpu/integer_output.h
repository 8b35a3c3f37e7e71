// What an integer product or convolution does to its sums on their way to memory.
#pragma once

#include <cstdint>

#include "lampo/cpu/output_stage.h"

namespace lampo::cpu {

enum class IntegerResult { kInt32, kFloat32, kUint8, kInt8 };

/// Where the sums go, and as what. With s = sum + bias[column], wrapping at 32 bits:
///   kInt32:         s
///   kFloat32:       v = stage(s * (scale * row_scales[row] * column_scales[column]))
///   kUint8, kInt8:  v / code_scale, rounded with ties to even, plus code_zero_point, saturated.
/// If the stage at most clips, code_scale divides the product of the scales instead of v, which is
/// how ONNX's QLinear operators round.
struct IntegerOutput {
  IntegerResult type = IntegerResult::kInt32;
  void* data = nullptr;
  int64_t stride = 0;  // elements between rows

  const int32_t* bias = nullptr;  // optional
  float scale = 1;
  const float* row_scales = nullptr;     // optional
  const float* column_scales = nullptr;  // optional
  OutputStage stage;
  float code_scale = 1;
  int32_t code_zero_point = 0;

  /// The part that starts at [row, column].
  IntegerOutput At(int64_t row, int64_t column) const {
    IntegerOutput part = *this;
    const bool bytes = type == IntegerResult::kUint8 || type == IntegerResult::kInt8;
    part.data = static_cast<char*>(data) + (row * stride + column) * (bytes ? 1 : 4);
    if (bias != nullptr) part.bias += column;
    if (row_scales != nullptr) part.row_scales += row;
    if (column_scales != nullptr) part.column_scales += column;
    part.stage = stage.At(row, column);
    return part;
  }
};

/// Passes `rows` by `columns` sums through `output`, on the calling thread. It reads and writes
/// nothing beyond the columns.
void FinishIntegerSums(const int32_t* sums, int64_t sums_stride, int64_t rows, int64_t columns,
                       const IntegerOutput& output);

}  // namespace lampo::cpu
