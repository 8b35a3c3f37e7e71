// Exact convolution of channels-last images of 8-bit codes, with packed weights.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "lampo/cpu/coding.h"
#include "lampo/cpu/conv.h"
#include "lampo/cpu/integer_gemm.h"

namespace lampo::cpu {

/// The weights of a filter, before they are packed.
struct IntegerWeights {
  const uint8_t* data = nullptr;  // ordered [output_channels, group_inputs, kernel...]
  bool is_signed = false;
  ZeroPoints zero;  // if they vary, by output channel

  /// The byte of an output channel's zero point.
  uint8_t ZeroOf(int64_t channel) const {
    return zero.data == nullptr ? 0 : zero.data[zero.varies ? channel : 0];
  }
  /// The weight at `index`, which belongs to this output channel, less its zero point.
  int32_t Centred(int64_t index, int64_t channel) const {
    const int flip = is_signed ? 0x80 : 0;
    return (data[index] ^ flip) - (ZeroOf(channel) ^ flip);
  }
  /// The largest magnitude that the type and the presence of zero points allow that.
  int64_t bound() const { return is_signed && zero.data == nullptr ? 128 : 255; }
};

/// All give the same sums.
enum class IntegerConvAlgorithm { kProduct, kDepthwise, kWinograd2x2, kWinograd4x4 };

/// The quickest algorithm on this processor, of those that can serve the filter.
IntegerConvAlgorithm ChooseAlgorithm(const FilterShape& shape, const IntegerWeights& weights,
                                     const FilterHints& hints);

/// Whether an algorithm is exact for all weights and images of this kind.
bool CanServe(IntegerConvAlgorithm algorithm, const FilterShape& shape,
              const IntegerWeights& weights);

/// Weights packed for ConvolveIntegers. Copies share the memory.
struct PackedIntegerFilter {
  /// Packs into blocks of `store`. The weights are read only if it asks for those to be filled.
  PackedIntegerFilter(const FilterShape& filter_shape, const IntegerWeights& weights,
                      IntegerConvAlgorithm chosen, ThreadPool& pool,
                      WeightStore& store = WeightStore::Plain());

  FilterShape shape;
  IntegerConvAlgorithm algorithm;
  std::vector<PackedIntegers> matrices;  // of a product, each for some neighbouring groups
  Buffer words;                          // of the other algorithms
};

/// What happens to a convolution's codes while they are still in the cache, in this order.
struct CodeStage {
  const uint8_t* table = nullptr;  // optional, as for LookUp
  /// Optional: codes in the output's shape, which do not overlap it, to add as CodedBinary does.
  const uint8_t* residual = nullptr;
  Coding own_coding;
  Coding residual_coding;
  Encoding sum;

  bool empty() const { return table == nullptr && residual == nullptr; }
};

/// Dense images, laid out as for ConvArgs. The input has its zero point outside its bounds.
struct IntegerConvArgs {
  int64_t batch = 1;
  Spatial input_size = {1, 1, 1};
  Spatial output_size = {1, 1, 1};
  Spatial padding = {0, 0, 0};
  const uint8_t* input = nullptr;
  bool is_signed = false;
  uint8_t zero = 0;        // the byte of the input's zero point
  ZeroPoints weight_zero;  // those that the filter was packed with
  /// Its rows are pixels, with a stride of output_channels.
  IntegerOutput output;
  CodeStage codes;  // empty unless the output is bytes

  int64_t output_pixels() const { return batch * output_size[0] * output_size[1] * output_size[2]; }
};

/// Narrow groups are multiplied together, in a matrix of up to this many columns.
inline constexpr int64_t kMostMergedGroups = kIntegerPanel;

/// The part of the scratch that does not depend on the filter.
inline constexpr int64_t kIntegerConvScratch = int64_t{1} << 20;

/// The scratch for each thread, which also has room for one pixel's patch however long that is.
inline int64_t IntegerConvScratch(const FilterShape& shape) {
  const int64_t merged = std::min(shape.groups, kMostMergedGroups);
  return kIntegerConvScratch + RoundUp(shape.taps() * shape.group_inputs() * merged, kAlignment);
}

/// Computes the convolution of the input and the weights, each less its zero points. Nothing
/// saturates; the sums wrap at 32 bits.
void ConvolveIntegers(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                      ThreadPool& pool, std::byte* scratch);

}  // namespace lampo::cpu
