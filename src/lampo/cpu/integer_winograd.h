// The three transforms of Winograd's F(2x2, 3x3) and F(4x4, 3x3), in integers and exact.
//
// The filter's transform has fractions, so it is multiplied by 2 along each axis for the smaller
// tile, and by 24 for the larger. The outputs are then 4 or 576 times too large, modulo 2^32.
// Multiplying by the inverse of 9 and shifting recovers any sum that fits in 30 or 26 bits.
#pragma once

#include <cstdint>

namespace lampo::cpu {

/// The transforms handle this many output channels at a time.
inline constexpr int64_t kWinogradChannels = 32;
/// The fewest input channels that they handle.
inline constexpr int64_t kFewestWinogradInputs = 16;

/// The largest magnitudes of a sum and of a weight that are exact, with tiles of this side.
constexpr int64_t LargestWinogradSum(int tile) { return (int64_t{1} << (tile == 2 ? 29 : 25)) - 1; }
constexpr int64_t LargestWinogradWeight(int tile) { return INT16_MAX / (tile == 2 ? 9 : 144); }

/// Transforms 9 rows of `count` weights, one for each tap, into (tile + 2)^2 rows, `stride` apart.
/// `count` is a multiple of kWinogradChannels.
void TransformIntegerFilter(int tile, const int16_t* taps, int64_t count, int16_t* transformed,
                            int64_t stride);

/// Transforms the (tile + 2)^2 `pixels` under one tile into as many rows, `stride` apart. Flipping
/// the bits `flip` of a code gives the int8 that is transformed.
void TransformIntegerInput(int tile, const uint8_t* const* pixels, int64_t channels, uint8_t flip,
                           int16_t* transformed, int64_t stride);

/// The products of kWinogradChannels output channels, aligned to kAlignment.
struct WinogradProducts {
  const int32_t* data = nullptr;
  int64_t tile_stride = 0;
  int64_t position_stride = 0;
};

/// Turns the products of `count` neighbouring tiles into `tile` lines of count * tile pixels, and
/// adds `offsets`. A pixel and the offsets have kWinogradChannels each.
void TransformIntegerOutput(int tile, const WinogradProducts& products, int64_t count,
                            const int32_t* offsets, int32_t* sums);

}  // namespace lampo::cpu
