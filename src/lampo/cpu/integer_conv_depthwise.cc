// Depthwise integer convolution. A line of the input is widened once, to pairs of int16 that hold
// two neighbouring taps of a channel, so that one instruction multiplies and adds both.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "lampo/cpu/conv_patches.h"
#include "lampo/cpu/integer_conv_methods.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_conv_depthwise.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/vector_loop-inl.h"

#ifndef LAMPO_CPU_INTEGER_CONV_DEPTHWISE_ONCE_
#define LAMPO_CPU_INTEGER_CONV_DEPTHWISE_ONCE_
namespace lampo::cpu::depthwise {

constexpr int64_t kPixels = 4;        // that are summed together
constexpr int64_t kChannelStep = 32;  // two of the widest vectors
constexpr int64_t kMostChannels = 256;
constexpr int64_t kMostLines = 64;
constexpr int64_t kMostPairs = 512;

/// Where the pairs of a widened line lie. Pair j is the pixels at j * step and a dilation further.
/// The line has all the pairs of kChannelStep channels, and then those of the next.
struct Pairs {
  explicit Pairs(const FilterShape& shape)
      : lines(shape.kernel[0] * shape.kernel[1]),
        per_line(DivideRoundUp(shape.kernel[2], 2)),
        step(std::gcd(shape.stride[2], per_line > 1 ? 2 * shape.dilation[2] : 0)),
        between_pixels(shape.stride[2] / step),
        between_taps(2 * shape.dilation[2] / step) {}

  /// How many a line needs for this many outputs.
  int64_t CountFor(int64_t width) const {
    return (RoundUp(width, kPixels) - 1) * between_pixels + (per_line - 1) * between_taps + 1;
  }
  /// The scratch for each channel of such a line of outputs.
  int64_t BytesFor(int64_t width) const {
    return (lines * CountFor(width) + RoundUp(width, kPixels)) * int64_t{sizeof(int32_t)};
  }

  int64_t lines;
  int64_t per_line;
  int64_t step;
  int64_t between_pixels;
  int64_t between_taps;
};

/// Some lines of the output, counted through the batch, some of their pixels and some channels.
struct Block {
  Extent lines;
  Extent columns;
  Extent channels;
};

}  // namespace lampo::cpu::depthwise
#endif

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

using namespace depthwise;
using D = hn::ScalableTag<int32_t>;
using V = hn::Vec<D>;
constexpr D d;
constexpr int64_t kLanes = kLanesOf<D>;

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

HWY_INLINE V CentredPair(V low, V high, int32_t flip, int32_t zero) {
  const auto centred = [&](V v) { return hn::Sub(hn::Xor(v, hn::Set(d, flip)), hn::Set(d, zero)); };
  return hn::Or(hn::And(centred(low), hn::Set(d, 0xFFFF)), hn::ShiftLeft<16>(centred(high)));
}

struct PairSum {
  HWY_INLINE PairSum() : sum(hn::Zero(d)), rest(hn::Zero(d)) {}

  HWY_INLINE void Add(V a, V b) {
    const auto low = [](V v) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(v)); };
    sum = hn::Add(sum, hn::Mul(low(a), low(b)));
    rest = hn::Add(rest, hn::Mul(hn::ShiftRight<16>(a), hn::ShiftRight<16>(b)));
  }
  HWY_INLINE V Total() const { return hn::Add(sum, rest); }

  V sum, rest;
};

#else

constexpr hn::Repartition<int16_t, D> d16;

HWY_INLINE V CentredPair(V low, V high, int32_t flip, int32_t zero) {
  const auto codes = hn::Xor(hn::BitCast(d16, hn::Or(low, hn::ShiftLeft<16>(high))),
                             hn::Set(d16, static_cast<int16_t>(flip)));
  return hn::BitCast(d, hn::Sub(codes, hn::Set(d16, static_cast<int16_t>(zero))));
}

/// Highway may split the sum over two vectors.
struct PairSum {
  // An implicit constructor would not be compiled for the target's instruction set.
  HWY_INLINE PairSum() : sum(hn::Zero(d)), rest(hn::Zero(d)) {}

  HWY_INLINE void Add(V a, V b) {
    sum = hn::ReorderWidenMulAccumulate(d, hn::BitCast(d16, a), hn::BitCast(d16, b), sum, rest);
  }
  HWY_INLINE V Total() const { return hn::RearrangeToOddPlusEven(sum, rest); }

  V sum, rest;
};

#endif

class BlockConvolution {
 public:
  BlockConvolution(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                   const Block& block, std::byte* scratch)
      : shape_(filter.shape),
        args_(args),
        block_(block),
        pairs_(shape_),
        pitch_(RoundUp(block.channels.size, kChannelStep)),
        part_size_(pairs_.CountFor(block.columns.size) * kChannelStep),
        line_size_(part_size_ * (pitch_ / kChannelStep)),
        weights_(filter.words.As<int32_t>() +
                 block.channels.begin * pairs_.lines * pairs_.per_line),
        widened_(reinterpret_cast<int32_t*>(scratch)),
        sums_(widened_ + pairs_.lines * line_size_) {
    padding_.fill(args.zero);
    std::fill_n(held_.begin(), pairs_.lines, kNothing);
  }

  void Run() {
    const Spatial& size = args_.output_size;
    const Spatial lines = {1, size[0], size[1]};
    PixelCursor line(block_.lines.begin, lines);
    for (int64_t i = block_.lines.begin; i < block_.lines.end(); ++i, line.Advance(lines)) {
      FindLines(line.image, line.at[1], line.at[2]);
      pairs_.between_pixels == 1 ? Sum<true>() : Sum<false>();
      FinishIntegerSums(sums_, pitch_, block_.columns.size, block_.channels.size,
                        args_.output.At(i * size[2] + block_.columns.begin, block_.channels.begin));
    }
  }

 private:
  static constexpr int64_t kPadding = -1;
  static constexpr int64_t kNothing = -2;

  // The slots turn as the filter moves down, so that a line stays where it is while it is needed.
  void FindLines(int64_t image, int64_t out_z, int64_t out_y) {
    const Spatial& size = args_.input_size;
    const int64_t height = shape_.kernel[1];
    const int64_t turn = out_y * shape_.stride[1] % height;
    const int32_t** tap = taps_.data();
    for (int64_t dz = 0; dz < shape_.kernel[0]; ++dz) {
      const int64_t z = out_z * shape_.stride[0] - args_.padding[0] + dz * shape_.dilation[0];
      for (int64_t dy = 0; dy < height; ++dy) {
        const int64_t y = out_y * shape_.stride[1] - args_.padding[1] + dy * shape_.dilation[1];
        const bool inside = IsWithin(z, size[0]) && IsWithin(y, size[1]);
        const int64_t line = inside ? (image * size[0] + z) * size[1] + y : kPadding;
        const int64_t slot = dz * height + turn + dy - (turn + dy < height ? 0 : height);
        int32_t* widened = widened_ + slot * line_size_;
        if (held_[slot] != line) Widen(line, widened);
        held_[slot] = line;
        for (int64_t j = 0; j < pairs_.per_line; ++j) {
          *tap++ = widened + j * pairs_.between_taps * kChannelStep;
        }
      }
    }
  }

  HWY_NOINLINE HWY_FLATTEN void Widen(int64_t line, int32_t* HWY_RESTRICT to) const {
    if (line == kPadding) return static_cast<void>(std::fill_n(to, line_size_, 0));
    const hn::Rebind<uint8_t, D> d8;
    const int64_t width = args_.input_size[2];
    const int64_t pixel_size = shape_.input_channels;
    const int64_t dilation = shape_.dilation[2];
    const int64_t step = pairs_.step;
    const int32_t flip = args_.is_signed ? 0x80 : 0;
    const int32_t zero = args_.zero ^ flip;
    // The processor does not foresee the jump to the next line. A hint may point anywhere.
    const auto ahead = static_cast<uintptr_t>(shape_.stride[1]) * width * pixel_size;
    const auto fetch = [&](const uint8_t* codes) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(codes) + ahead));
    };
    for (int64_t part = 0; part < block_.channels.size; part += kChannelStep) {
      const int64_t channels = std::min(kChannelStep, block_.channels.size - part);
      const uint8_t* first = args_.input + line * width * pixel_size + block_.channels.begin + part;
      int64_t x = block_.columns.begin * shape_.stride[2] - args_.padding[2];
      for (const int32_t* end = to + part_size_; to != end; to += kChannelStep, x += step) {
        const uint8_t* low = IsWithin(x, width) ? first + x * pixel_size : padding_.data();
        const uint8_t* high =
            IsWithin(x + dilation, width) ? first + (x + dilation) * pixel_size : padding_.data();
        fetch(low);
        fetch(high);
        const auto widen = [&](int64_t c, auto lanes) HWY_ATTR {
          hn::Store(CentredPair(hn::PromoteTo(d, lanes.Load(d8, low + c)),
                                hn::PromoteTo(d, lanes.Load(d8, high + c)), flip, zero),
                    d, to + c);
        };
        if (HWY_LIKELY(channels == kChannelStep)) {
          LAMPO_UNROLLED
          for (int64_t c = 0; c < kChannelStep; c += kLanes) widen(c, AllLanes());
        } else {
          ForEachVector(d, channels, widen);
        }
      }
    }
  }

  // What lies beyond the block's channels and pixels is summed too, and never stored.
  template <bool kNeighbouringPairs>
  HWY_NOINLINE HWY_FLATTEN void Sum() const {
    const int64_t pitch = pitch_;
    const int64_t pixel_step = (kNeighbouringPairs ? 1 : pairs_.between_pixels) * kChannelStep;
    const int64_t count = pairs_.lines * pairs_.per_line;
    const int64_t width = block_.columns.size;
    for (int64_t c = 0; c < block_.channels.size; c += 2 * kLanes) {
      const int64_t part = c / kChannelStep;
      const int32_t* first_weights = weights_ + part * count * kChannelStep + c % kChannelStep;
      int64_t offset = part * part_size_ + c % kChannelStep;
      int32_t* to = sums_ + c;
      for (int64_t x = 0; x < width; x += kPixels, offset += kPixels * pixel_step) {
        PairSum sums[2 * kPixels] = {};
        const int32_t* weights = first_weights;
        for (int64_t j = 0; j < count; ++j, weights += kChannelStep) {
          const int32_t* taps = taps_[j] + offset;
          const V left = hn::Load(d, weights);
          const V right = hn::Load(d, weights + kLanes);
          LAMPO_UNROLLED
          for (int i = 0; i < kPixels; ++i) {
            sums[2 * i].Add(hn::Load(d, taps + i * pixel_step), left);
            sums[2 * i + 1].Add(hn::Load(d, taps + i * pixel_step + kLanes), right);
          }
        }
        LAMPO_UNROLLED
        for (int i = 0; i < kPixels; ++i, to += pitch) {
          hn::Store(sums[2 * i].Total(), d, to);
          hn::Store(sums[2 * i + 1].Total(), d, to + kLanes);
        }
      }
    }
  }

  const FilterShape& shape_;
  const IntegerConvArgs& args_;
  const Block block_;
  const Pairs pairs_;
  const int64_t pitch_;      // between the sums of pixels
  const int64_t part_size_;  // of kChannelStep channels of a widened line
  const int64_t line_size_;
  const int32_t* const weights_;
  int32_t* const widened_;
  int32_t* const sums_;
  std::array<uint8_t, kChannelStep> padding_;
  std::array<int64_t, kMostLines> held_;         // the input line in each slot
  std::array<const int32_t*, kMostPairs> taps_;  // the pairs under the first pixel's filter
};

void ConvolveDepthwiseBlock(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                            const Block& block, std::byte* scratch) {
  BlockConvolution(filter, args, block, scratch).Run();
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

using namespace depthwise;

HWY_EXPORT(ConvolveDepthwiseBlock);

constexpr int64_t kWidestBlock = 32;

bool SuitsIntegerDepthwise(const FilterShape& shape) {
  // These limits keep the sizes below from overflowing.
  constexpr int64_t kLongest = 1 << 12;
  return shape.groups > 1 && shape.group_inputs() == 1 && shape.group_outputs() == 1 &&
         shape.kernel[0] * shape.kernel[1] <= kMostLines &&
         std::max({shape.kernel[2], shape.stride[2], shape.dilation[2]}) <= kLongest &&
         Pairs(shape).lines * Pairs(shape).per_line <= kMostPairs &&
         Pairs(shape).BytesFor(kWidestBlock) * kChannelStep <= kIntegerConvScratch;
}

// For each kChannelStep channels, a row of them for each pair of taps.
Buffer PackIntegerDepthwise(const FilterShape& shape, const IntegerWeights& weights,
                            WeightStore& store) {
  const Pairs pairs(shape);
  const int64_t pitch = RoundUp(shape.output_channels, kChannelStep);
  const int64_t count = pairs.lines * pairs.per_line * pitch;
  return store.Keep(count * int64_t{sizeof(uint32_t)}, [&](std::byte* block) {
    auto* packed = reinterpret_cast<uint32_t*>(block);
    std::fill_n(packed, count, 0);
    for (int64_t c = 0, index = 0; c < shape.output_channels; ++c) {
      const int64_t lane = c % kChannelStep;
      uint32_t* column = packed + (c - lane) * pairs.lines * pairs.per_line + lane;
      for (int64_t line = 0; line < pairs.lines; ++line) {
        for (int64_t x = 0; x < shape.kernel[2]; ++x) {
          const uint32_t word = static_cast<uint16_t>(weights.Centred(index++, c));
          column[(line * pairs.per_line + x / 2) * kChannelStep] |= word << (x % 2 * 16);
        }
      }
    }
  });
}

void ConvolveIntegerDepthwise(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                              ThreadPool& pool, std::byte* scratch) {
  // The widened lines of a block stay in the first-level cache. Each band widens the lines that it
  // shares with the next again.
  constexpr int64_t kCacheBytes = 24 << 10;
  constexpr int64_t kTallestBand = 28;
  const int64_t channels = filter.shape.output_channels;
  const int64_t width = args.output_size[2];
  const int64_t lines = args.output_pixels() / width;
  const int64_t strips = DivideRoundUp(width, kWidestBlock);
  const int64_t strip_width = RoundUp(DivideRoundUp(width, strips), kPixels);
  const int64_t across = DivideRoundUp(width, strip_width);
  const int64_t fitting = kCacheBytes / Pairs(filter.shape).BytesFor(strip_width);
  const int64_t block_channels =
      std::clamp(fitting / kChannelStep * kChannelStep, kChannelStep, kMostChannels);
  const ProductSplit split(lines, kTallestBand, channels, across, pool.size());

  const auto run = [&](int64_t task, std::byte* own) {
    const Extent band = split.Rows(task / across);
    const Extent part = split.Columns(task / across);
    const Extent columns = FixedPart(width, strip_width, task % across);
    for (int64_t c = part.begin; c < part.end(); c += block_channels) {
      const Block block{band, columns, {c, std::min(block_channels, part.end() - c)}};
      HWY_DYNAMIC_DISPATCH(ConvolveDepthwiseBlock)(filter, args, block, own);
    }
    for (int64_t line = band.begin; line < band.end(); ++line) {
      FinishCodes(args, {line * width + columns.begin, columns.size}, part);
    }
  };
  RunIntegerConvTasks(filter.shape, split.count() * across, pool, scratch, run);
}

}  // namespace lampo::cpu
#endif
