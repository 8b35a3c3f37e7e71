// Integer products on x86's tile unit (AMX), which multiplies 16 by 64 by 16 bytes at a time.
#pragma once

#include <cstdint>

#include "lampo/cpu/integer_kernel.h"

namespace lampo::cpu {

/// Whether the processor has the unit and the system lets this process use it. The first call asks
/// Linux for that, which makes the process's signal frames 8 KB larger.
bool AmxIsUsable();

/// The rows of A are read to a multiple of kAmxDepth bytes, and must be zero beyond their groups.
/// The panels of B are read as far. The sums are written to a multiple of kAmxRows rows.
void MultiplyByAmx(const IntegerBlock& block);

}  // namespace lampo::cpu
