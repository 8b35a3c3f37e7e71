// Products of float rows and a coded weight, which never exists as floats all at once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/base/thread_pool.h"
#include "lampo/cpu/coded_weight.h"
#include "lampo/cpu/nibble_matrix.h"
#include "lampo/cpu/output_stage.h"
#include "lampo/cpu/scratch_nibbles.h"

namespace lampo::cpu {

/// C = stage(A * B), where A and C have `m` rows with no gaps. Results do not depend on the number
/// of threads, and denormals may be taken as zero.
struct CodedProduct {
  int64_t m = 0;
  const float* a = nullptr;
  float* c = nullptr;
  OutputStage stage;
  std::byte* scratch = nullptr;  // kGemmScratch for each thread
};

/// Multiplies in float32, decoding the weight where it lies, a part at a time.
void MultiplyCoded(const CodedProduct& product, const CodedWeight& b, ThreadPool& pool);

/// Multiplies by a packed weight. `row_scratch` is as IntegerRowBytes says.
void MultiplyCoded(const CodedProduct& product, const NibbleMatrix& b, RowPrecision precision,
                   std::byte* row_scratch, ThreadPool& pool);

}  // namespace lampo::cpu
