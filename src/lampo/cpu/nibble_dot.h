// Multiplies IntegerRows by a NibbleMatrix in integers, which are exact within each block.
#pragma once

#include <cstdint>

#include "lampo/cpu/integer_rows.h"
#include "lampo/cpu/matrix_task.h"
#include "lampo/cpu/nibble_matrix.h"

namespace lampo::cpu {

/// The most rows of one piece whose sums the registers hold.
inline constexpr int64_t kNibbleTileRows = 4;

/// Whether the current instruction set multiplies bytes more quickly than floats.
bool MultipliesBytesQuickly();

/// Writes the products of up to kNibbleTileRows rows and every column of some panels, `stride`
/// floats apart for each row. The zero points must not be floats.
void SumIntegerRows(const IntegerRows& a, Extent rows, const NibbleMatrix& b, Extent panels,
                    float* sums, int64_t stride);

}  // namespace lampo::cpu
