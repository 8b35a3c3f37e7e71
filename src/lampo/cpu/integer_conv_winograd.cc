// An integer convolution by Winograd's algorithm: for each position in a tile, a product of words.
//
// Codes are transformed as int8, whatever their zero point, which halves the bound on the sums. The
// zero point times the sum of each filter is taken off afterwards.
#include <algorithm>
#include <array>
#include <vector>

#include "lampo/cpu/conv_patches.h"
#include "lampo/cpu/integer_conv_methods.h"
#include "lampo/cpu/integer_winograd.h"

namespace lampo::cpu {
namespace {

static_assert(kWinogradChannels == 2 * kIntegerPanel);

constexpr int64_t kMostInputs = 2048;
// Keeps the matrices of a block from falling on the same sets of the cache.
constexpr int64_t kSkewBytes = 64;
// The parts of the scratch, less their skews.
constexpr int64_t kProductBytes = 256 << 10;
constexpr int64_t kSumBytes = kProductBytes / 2;
constexpr int64_t kInputBytes = kIntegerConvScratch - kProductBytes - kSumBytes - 128 * kSkewBytes;

// The packed filter is the sum of each output channel's weights, and the panels of each position.
struct FilterLayout {
  FilterLayout(const FilterShape& shape, int tile)
      : positions((tile + 2) * (tile + 2)),
        depth(RoundUp(shape.input_channels, 2)),
        columns(PaddedIntegerColumns(shape.output_channels)) {}

  // Where the panels of a position have an output channel, in bytes.
  int64_t OffsetOf(int64_t position, int64_t channel) const {
    return columns * int64_t{sizeof(int32_t)} +
           (position * columns + channel) * depth * int64_t{sizeof(int16_t)};
  }

  int64_t positions;
  int64_t depth;
  int64_t columns;
};

// Computes some tiles, counted through the batch, for some output channels.
class TileBlock {
 public:
  // As many as the scratch holds, and no more than keep a block in the second-level cache, unless
  // reading the weights for so few would cost more.
  static int64_t MostTiles(const FilterLayout& layout) {
    constexpr int64_t kCacheBytes = 256 << 10;
    constexpr int64_t kAmpleTiles = 54;
    const int64_t input_bytes = layout.positions * layout.depth * 2;
    const int64_t product_bytes = layout.positions * kWinogradChannels * 4;
    return std::min({kInputBytes / input_bytes, kProductBytes / product_bytes,
                     std::max(kCacheBytes / (input_bytes + product_bytes), kAmpleTiles)});
  }

  TileBlock(const PackedIntegerFilter& filter, int tile, const IntegerConvArgs& args,
            const Spatial& grid, Extent tiles, std::byte* scratch)
      : filter_(filter),
        tile_(tile),
        args_(args),
        grid_(grid),
        tiles_(tiles),
        layout_(filter.shape, tile),
        input_stride_(RoundUp(tiles.size * layout_.depth, kSkewBytes / 2) + kSkewBytes / 2),
        width_(std::min(layout_.columns, kProductBytes / 4 / (layout_.positions * tiles.size) /
                                             kWinogradChannels * kWinogradChannels)),
        product_stride_(tiles.size * width_ + kSkewBytes / 4),
        inputs_(reinterpret_cast<int16_t*>(scratch)),
        products_(reinterpret_cast<int32_t*>(inputs_ + layout_.positions * input_stride_)),
        sums_(products_ + layout_.positions * product_stride_) {}

  void Run(Extent channels) const {
    TransformInputs();
    for (int64_t c = channels.begin; c < channels.end(); c += width_) {
      const int64_t count = std::min(width_, channels.end() - c);
      Multiply({c, count});
      for (int64_t j = 0; j < count; j += kWinogradChannels) {
        Store(products_ + j, {c + j, std::min(kWinogradChannels, count - j)});
      }
    }
    if (args_.codes.empty()) return;
    ForEachRow([&](const Row& row) {
      for (int64_t y = 0; y < row.lines; ++y) FinishCodes(args_, PixelsOf(row, y), channels);
    });
  }

 private:
  // Neighbouring tiles, and the pixels of theirs that lie in the output.
  struct Row {
    Extent tiles;  // within the block
    int64_t first_pixel;
    int64_t lines;
    int64_t width;
  };

  Extent PixelsOf(const Row& row, int64_t line) const {
    return {row.first_pixel + line * args_.output_size[2], row.width};
  }

  template <typename Body>
  void ForEachRow(const Body& body) const {
    const Spatial& size = args_.output_size;
    for (int64_t done = 0; done < tiles_.size;) {
      const PixelCursor first(tiles_.begin + done, grid_);
      const int64_t count = std::min(grid_[2] - first.at[2], tiles_.size - done);
      const int64_t y = first.at[1] * tile_;
      const int64_t x = first.at[2] * tile_;
      body(Row{{done, count},
               ((first.image * size[0] + first.at[0]) * size[1] + y) * size[2] + x,
               std::min<int64_t>(tile_, size[1] - y),
               std::min(count * tile_, size[2] - x)});
      done += count;
    }
  }

  uint8_t Flip() const { return args_.is_signed ? 0 : 0x80; }

  void TransformInputs() const {
    const FilterShape& shape = filter_.shape;
    const Spatial& size = args_.input_size;
    std::array<uint8_t, kMostInputs> padding;
    std::fill_n(padding.begin(), shape.input_channels, args_.zero);
    std::array<const uint8_t*, 36> pixels;
    PixelCursor at(tiles_.begin, grid_);
    for (int64_t i = 0; i < tiles_.size; ++i, at.Advance(grid_)) {
      const int64_t z = at.at[0] * shape.stride[0] - args_.padding[0];
      const int64_t top = at.at[1] * tile_ - args_.padding[1];
      const int64_t left = at.at[2] * tile_ - args_.padding[2];
      const uint8_t** pixel = pixels.data();
      for (int64_t y = top; y < top + tile_ + 2; ++y) {
        const int64_t width = IsWithin(z, size[0]) && IsWithin(y, size[1]) ? size[2] : 0;
        const int64_t line = width > 0 ? ((at.image * size[0] + z) * size[1] + y) * width : 0;
        for (int64_t x = left; x < left + tile_ + 2; ++x) {
          *pixel++ =
              IsWithin(x, width) ? args_.input + (line + x) * shape.input_channels : padding.data();
        }
      }
      // After an odd number of channels, whatever the scratch holds meets weights of zero.
      TransformIntegerInput(tile_, pixels.data(), shape.input_channels, Flip(),
                            inputs_ + i * layout_.depth, input_stride_);
    }
  }

  void Multiply(Extent channels) const {
    for (int64_t p = 0; p < layout_.positions; ++p) {
      const std::byte* panels = filter_.words.data + layout_.OffsetOf(p, channels.begin);
      MultiplyWords(tiles_.size, channels.size, layout_.depth, inputs_ + p * input_stride_,
                    layout_.depth, reinterpret_cast<const int16_t*>(panels),
                    products_ + p * product_stride_, width_);
    }
  }

  void Store(const int32_t* products, Extent channels) const {
    std::array<int32_t, kWinogradChannels> offsets;
    const int32_t zero = (args_.zero ^ Flip() ^ 0x80) - 128;
    for (int64_t c = 0; c < kWinogradChannels; ++c) {
      offsets[c] = -zero * filter_.words.As<int32_t>()[channels.begin + c];
    }
    ForEachRow([&](const Row& row) {
      TransformIntegerOutput(tile_, {products + row.tiles.begin * width_, width_, product_stride_},
                             row.tiles.size, offsets.data(), sums_);
      for (int64_t y = 0; y < row.lines; ++y) {
        FinishIntegerSums(sums_ + y * row.tiles.size * tile_ * kWinogradChannels, kWinogradChannels,
                          row.width, channels.size,
                          args_.output.At(PixelsOf(row, y).begin, channels.begin));
      }
    });
  }

  const PackedIntegerFilter& filter_;
  int tile_;
  const IntegerConvArgs& args_;
  Spatial grid_;  // how many tiles an image has
  Extent tiles_;
  FilterLayout layout_;
  int64_t input_stride_;  // between positions
  // The output channels of one product. The kernel only fetches weights ahead within a product.
  int64_t width_;
  int64_t product_stride_;  // between positions
  int16_t* inputs_;
  int32_t* products_;
  int32_t* sums_;
};

}  // namespace

bool SuitsIntegerWinograd(const FilterShape& shape, const IntegerWeights& weights, int tile) {
  const int64_t inputs = shape.input_channels;
  return shape.groups == 1 && shape.kernel == Spatial{1, 3, 3} && shape.stride[1] == 1 &&
         shape.stride[2] == 1 && shape.dilation[1] == 1 && shape.dilation[2] == 1 &&
         shape.output_channels > 0 && inputs >= kFewestWinogradInputs && inputs <= kMostInputs &&
         weights.bound() <= LargestWinogradWeight(tile) &&
         9 * inputs * weights.bound() * -INT8_MIN <= LargestWinogradSum(tile);
}

Buffer PackIntegerWinograd(const FilterShape& shape, const IntegerWeights& weights, int tile,
                           ThreadPool& pool, WeightStore& store) {
  const FilterLayout layout(shape, tile);
  const int64_t inputs = shape.input_channels;
  const int64_t words = layout.depth * kWinogradChannels;
  const int64_t parts = DivideRoundUp(shape.output_channels, kWinogradChannels);
  return store.Keep(layout.OffsetOf(layout.positions, 0), [&](std::byte* block) {
    pool.ParallelFor(parts, [&](int64_t index, int) {
      auto* sums = reinterpret_cast<int32_t*>(block) + index * kWinogradChannels;
      std::fill_n(sums, kWinogradChannels, 0);
      // Each tap's weights, laid out as panels.
      std::vector<int16_t> taps(9 * words);
      const Extent channels = FixedPart(shape.output_channels, kWinogradChannels, index);
      for (int64_t j = 0; j < channels.size; ++j) {
        const int64_t channel = channels.begin + j;
        int32_t sum = 0;
        for (int64_t c = 0; c < inputs; ++c) {
          int16_t* to = taps.data() + WordPanelsIndex(layout.depth, c, j);
          for (int64_t tap = 0; tap < 9; ++tap) {
            const int32_t weight = weights.Centred((channel * inputs + c) * 9 + tap, channel);
            to[tap * words] = static_cast<int16_t>(weight);
            sum += weight;
          }
        }
        sums[j] = sum;
      }
      TransformIntegerFilter(tile, taps.data(), words,
                             reinterpret_cast<int16_t*>(block + layout.OffsetOf(0, channels.begin)),
                             layout.columns * layout.depth);
    });
  });
}

void ConvolveIntegerWinograd(const PackedIntegerFilter& filter, int tile,
                             const IntegerConvArgs& args, ThreadPool& pool, std::byte* scratch) {
  const Spatial& size = args.output_size;
  const Spatial grid = {size[0], DivideRoundUp(size[1], tile), DivideRoundUp(size[2], tile)};
  const ProductSplit split(args.batch * grid[0] * grid[1] * grid[2],
                           TileBlock::MostTiles(FilterLayout(filter.shape, tile)),
                           filter.shape.output_channels, 1, pool.size());
  const auto run = [&](int64_t task, std::byte* own) {
    TileBlock(filter, tile, args, grid, split.Rows(task), own).Run(split.Columns(task));
  };
  RunIntegerConvTasks(filter.shape, split.count(), pool, scratch, run);
}

}  // namespace lampo::cpu
