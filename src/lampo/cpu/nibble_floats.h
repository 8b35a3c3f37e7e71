// Reads a NibbleMatrix as floats: into panels for the float kernel, or straight into one row's
// sums.
#pragma once

#include <cstdint>

#include "lampo/cpu/matrix_task.h"
#include "lampo/cpu/nibble_matrix.h"

namespace lampo::cpu {

/// As DecodePanels of the weight that was packed, but pads only to whole vectors. `width` and the
/// first column are multiples of VectorWidth().
void DecodePanels(const NibbleMatrix& b, Extent depth, Extent columns, int64_t width,
                  float* panels);

/// Writes the products of the row `a` and every column of some panels of `b`.
void SumFloatRow(const float* a, const NibbleMatrix& b, Extent panels, float* sums);

}  // namespace lampo::cpu
