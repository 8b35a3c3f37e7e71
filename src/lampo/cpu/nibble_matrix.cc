#include "lampo/cpu/nibble_matrix.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "lampo/cpu/grain.h"
#include "lampo/cpu/micro_kernel.h"

namespace lampo::cpu {
namespace {

using WordRow = std::array<uint32_t, kNibbleVectors * kMaxLanes>;

NibbleLayout LayoutOf(const CodedWeight& weight) {
  // A block of the source is cut into equal parts, which repeat its scale.
  return {
      .k = weight.k,
      .n = weight.n,
      .width = kNibbleVectors * VectorWidth(),
      .block = weight.block < weight.k ? std::gcd(weight.block, kMaxNibbleBlock) : kMaxNibbleBlock,
      .planes = weight.codes.bits == 8 ? 2 : 1,
      .zero_points = weight.zero_points,
      .uniform_zero = weight.uniform_zero};
}

void PackHeader(const CodedWeight& weight, const NibbleLayout& layout, int64_t group,
                Extent columns, std::byte* to) {
  std::memset(to, 0, layout.header_bytes());
  std::byte* zeros = to + layout.row_bytes();
  for (int64_t j = 0; j < columns.size; ++j) {
    const float scale = weight.scales.At(group, columns.begin + j);
    std::memcpy(to + 4 * j, &scale, 4);
    if (weight.zero_points == ZeroStorage::kCodes) {
      zeros[j] = static_cast<std::byte>(weight.zero_codes.At(group, columns.begin + j));
    } else if (weight.zero_points == ZeroStorage::kFloats) {
      const float zero = weight.zero_floats.At(group, columns.begin + j);
      std::memcpy(zeros + 4 * j, &zero, 4);
    }
  }
}

// The low halves of eight bytes.
uint32_t LowNibbles(uint64_t bytes) {
  bytes &= 0x0F0F0F0F0F0F0F0F;
  bytes = (bytes | bytes >> 4) & 0x00FF00FF00FF00FF;
  bytes = (bytes | bytes >> 8) & 0x0000FFFF0000FFFF;
  return static_cast<uint32_t>(bytes | bytes >> 16);
}

// Eight codes of 2 bits, in 4 bits each.
uint32_t SpreadPairs(uint32_t pairs) {
  pairs = (pairs | pairs << 8) & 0x00FF00FF;
  pairs = (pairs | pairs << 4) & 0x0F0F0F0F;
  return (pairs | pairs << 2) & 0x33333333;
}

template <typename T>
T Read(const uint8_t* from) {
  T value = 0;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

// Gives each column's word of one plane, for at most kWordDepth depths.
void GatherWords(const CodeMatrix& codes, Extent depth, Extent columns, int plane, WordRow& words) {
  const int shift = 4 * plane;
  const int64_t column_bits = codes.column_stride * codes.stored_bits;
  const bool whole = depth.size == kWordDepth;
  const bool runs_down = whole && codes.row_stride == 1 && column_bits % 8 == 0;
  const bool runs_across = whole && codes.column_stride == 1 && codes.stored_bits == 8;
  if (!runs_down && !runs_across) {
    for (int64_t j = 0; j < columns.size; ++j) {
      words[j] = 0;
      for (int64_t p = 0; p < depth.size; ++p) {
        words[j] |= (codes.At(depth.begin + p, columns.begin + j) >> shift & 15) << (4 * p);
      }
    }
    return;
  }
  const uint8_t* from =
      codes.data +
      (depth.begin * codes.row_stride * codes.stored_bits + columns.begin * column_bits) / 8;
  const uint32_t mask = codes.bits == 2 ? 0x33333333 : 0xFFFFFFFF;
  const uint32_t flip = (codes.offset() >> shift & 15) * 0x11111111;
  const auto fill = [&](const auto& word_at) {
    for (int64_t j = 0; j < columns.size; ++j, from += column_bits / 8) {
      words[j] = (word_at(from) & mask) ^ flip;
    }
  };
  if (!runs_down) {
    fill([&](const uint8_t* at) {
      uint32_t word = 0;
#pragma GCC unroll 8
      for (int p = 0; p < kWordDepth; ++p)
        word |= (at[p * codes.row_stride] >> shift & 15U) << (4 * p);
      return word;
    });
  } else if (codes.stored_bits == 8) {
    fill([&](const uint8_t* at) { return LowNibbles(Read<uint64_t>(at) >> shift); });
  } else if (codes.stored_bits == 4) {
    fill([](const uint8_t* at) { return Read<uint32_t>(at); });
  } else {
    fill([](const uint8_t* at) { return SpreadPairs(Read<uint16_t>(at)); });
  }
}

void PackPanel(const CodedWeight& weight, const NibbleLayout& layout, Extent columns,
               std::byte* to) {
  WordRow words{};
  const int64_t padded_depth = layout.padded_depth();
  for (int64_t first = 0; first < padded_depth; first += layout.block) {
    PackHeader(weight, layout, first / weight.block, columns, to);
    to += layout.header_bytes();
    for (int64_t p = first; p < std::min(first + layout.block, padded_depth); p += kWordDepth) {
      const Extent depth{p, std::clamp<int64_t>(layout.k - p, 0, kWordDepth)};
      for (int plane = 0; plane < layout.planes; ++plane, to += layout.row_bytes()) {
        GatherWords(weight.codes, depth, columns, plane, words);
        std::memcpy(to, words.data(), layout.row_bytes());
      }
    }
  }
}

}  // namespace

bool NibbleMatrix::CanPack(const CodedWeight& weight) {
  return weight.k > 0 && weight.n > 0 && weight.groups == nullptr &&
         CanPackBlocks(weight.k, weight.block);
}

NibbleMatrix::NibbleMatrix(const CodedWeight& weight, ThreadPool& pool, WeightStore& store)
    : layout_(LayoutOf(weight)), panel_bytes_(layout_.panel_bytes()) {
  const int64_t panels = DivideRoundUp(layout_.n, layout_.width);
  memory_ = store.Keep(CheckedMul(panels, panel_bytes_), [&](std::byte* block) {
    pool.ParallelRanges(panels, GrainFor(panel_bytes_), [&](int64_t begin, int64_t end, int) {
      for (int64_t i = begin; i < end; ++i) {
        PackPanel(weight, layout_, FixedPart(layout_.n, layout_.width, i),
                  block + i * panel_bytes_);
      }
    });
  });
}

}  // namespace lampo::cpu
