// The scratch memory of the integer products, known without linking or running them.
#pragma once

#include <cstdint>

namespace lampo::cpu {

/// Enough for any IntegerGemm, in bytes for each thread.
inline constexpr int64_t kIntegerGemmScratch = int64_t{416} << 10;

}  // namespace lampo::cpu
