// Max and average pooling of channels-last images of codes.
#pragma once

#include <cstdint>

#include "lampo/base/thread_pool.h"
#include "lampo/cpu/coding.h"
#include "lampo/cpu/pool.h"

namespace lampo::cpu {

/// Pools `input` into `output`, which does not overlap it. A maximum is one of the input's codes,
/// or the lowest if the window misses the image; it ignores `result`. An average is the integer sum
/// of the codes less their zero point, times the ratio of the two scales, divided by the count.
void PoolCodes(PoolOp op, const PoolShape& shape, const Coding& coding, const Coding& result,
               const uint8_t* input, uint8_t* output, ThreadPool& pool);

}  // namespace lampo::cpu
