// An integer convolution as a matrix product, whose rows are the patches under the filter.
#include <algorithm>
#include <cstring>
#include <memory>

#include "lampo/cpu/conv_patches.h"
#include "lampo/cpu/integer_conv_methods.h"

namespace lampo::cpu {
namespace {

// A short run is copied as this many bytes, which takes no call.
constexpr int64_t kShortRun = 32;
constexpr int64_t kPatchBytes = kIntegerConvScratch - kIntegerGemmScratch - kShortRun;

// The kernel computes whole panels, so narrow groups share one, with zeros off the diagonal.
int64_t GroupsPerMatrix(const FilterShape& shape) {
  int64_t merged = kMostMergedGroups / std::max<int64_t>(shape.group_outputs(), 1);
  while (merged > 1 && shape.groups % merged != 0) --merged;
  return std::max<int64_t>(merged, 1);
}

// Does some work before each block is filled, and so none if the blocks come ready-made.
class PreparingStore final : public WeightStore {
 public:
  PreparingStore(WeightStore& store, FunctionRef<void()> prepare)
      : store_(store), prepare_(prepare) {}

  Buffer Keep(int64_t bytes, FunctionRef<void(std::byte*)> fill) override {
    return store_.Keep(bytes, [&](std::byte* block) {
      prepare_();
      fill(block);
    });
  }

 private:
  WeightStore& store_;
  FunctionRef<void()> prepare_;
};

// Whether the input is the matrix as it stands.
bool IsPointwise(const FilterShape& shape, const IntegerConvArgs& args) {
  return shape.taps() == 1 && shape.stride == Spatial{1, 1, 1} &&
         args.padding == Spatial{0, 0, 0} && args.input_size == args.output_size;
}

// Writes a row for each of `pixels`, with these channels of each tap in turn. It may write up to
// kShortRun bytes more.
void GatherPatches(const FilterShape& filter, const IntegerConvArgs& args, Extent pixels,
                   Extent channels, uint8_t* patches) {
  // Copies, since a store of bytes could change anything that has an address.
  const FilterShape shape = filter;
  const Spatial size = args.input_size;
  const uint8_t* const input = args.input;
  const int64_t pixel_size = shape.input_channels;
  const int64_t last_short = args.batch * size[0] * size[1] * size[2] * pixel_size - kShortRun;
  const auto copy = [&](int64_t offset, int64_t length) {
    if (length <= kShortRun && offset <= last_short) {
      std::memcpy(patches, input + offset, kShortRun);
    } else {
      std::memcpy(patches, input + offset, length);
    }
    patches += length;
  };
  const auto pad = [&](int64_t length) { patches = std::fill_n(patches, length, args.zero); };
  const bool taps_touch = shape.dilation[2] == 1 && channels.size == pixel_size;
  const int64_t line_length = shape.kernel[2] * channels.size;

  PixelCursor pixel(pixels.begin, args.output_size);
  for (int64_t i = 0; i < pixels.size; ++i, pixel.Advance(args.output_size)) {
    const int64_t front = pixel.at[0] * shape.stride[0] - args.padding[0];
    const int64_t top = pixel.at[1] * shape.stride[1] - args.padding[1];
    const int64_t left = pixel.at[2] * shape.stride[2] - args.padding[2];
    const bool is_one_run = taps_touch && left >= 0 && left + shape.kernel[2] <= size[2];
    for (int64_t dz = 0, z = front; dz < shape.kernel[0]; ++dz, z += shape.dilation[0]) {
      for (int64_t dy = 0, y = top; dy < shape.kernel[1]; ++dy, y += shape.dilation[1]) {
        if (!IsWithin(z, size[0]) || !IsWithin(y, size[1])) {
          pad(line_length);
          continue;
        }
        const int64_t line = ((pixel.image * size[0] + z) * size[1] + y) * size[2];
        if (is_one_run) {
          copy((line + left) * pixel_size, line_length);
          continue;
        }
        for (int64_t dx = 0, x = left; dx < shape.kernel[2]; ++dx, x += shape.dilation[2]) {
          IsWithin(x, size[2]) ? copy((line + x) * pixel_size + channels.begin, channels.size)
                               : pad(channels.size);
        }
      }
    }
  }
}

}  // namespace

std::vector<PackedIntegers> PackIntegerProduct(const FilterShape& shape,
                                               const IntegerWeights& weights, ThreadPool& pool,
                                               WeightStore& store) {
  const int64_t merged = GroupsPerMatrix(shape);
  const int64_t taps = shape.taps();
  const int64_t inputs = shape.group_inputs();
  const int64_t n = merged * shape.group_outputs();
  const int64_t k = merged * inputs * taps;
  const bool is_in_order = merged == 1 && (taps == 1 || inputs == 1);
  const auto ordered = std::make_unique_for_overwrite<uint8_t[]>(is_in_order ? 0 : n * k);

  std::vector<PackedIntegers> matrices;
  for (int64_t first = 0; first < shape.output_channels; first += n) {
    const uint8_t* given = weights.data + first * inputs * taps;
    const auto reorder = [&] {
      for (int64_t j = 0; j < n && !is_in_order; ++j) {
        uint8_t* column = ordered.get() + j * k;
        std::fill_n(column, k, weights.ZeroOf(first + j));
        column += j / shape.group_outputs() * inputs;
        for (int64_t tap = 0; tap < taps; ++tap, column += merged * inputs) {
          const uint8_t* from = given + j * inputs * taps + tap;
          for (int64_t c = 0, end = inputs, step = taps; c < end; ++c) column[c] = from[c * step];
        }
      }
    };
    PreparingStore reordering(store, reorder);
    matrices.emplace_back(k, n,
                          ByteView{is_in_order ? given : ordered.get(), 1, k, weights.is_signed},
                          pool, reordering);
  }
  return matrices;
}

void ConvolveAsIntegerProduct(const PackedIntegerFilter& filter, const IntegerConvArgs& args,
                              ThreadPool& pool, std::byte* scratch) {
  const FilterShape& shape = filter.shape;
  const int64_t products = std::ssize(filter.matrices);
  const int64_t inputs = shape.input_channels / products;
  const int64_t n = filter.matrices[0].n();
  const int64_t k = filter.matrices[0].k();
  const bool pointwise = IsPointwise(shape, args);
  const int64_t fitting = pointwise ? kIntegerGemmRows : kPatchBytes / std::max<int64_t>(k, 1);
  const ProductSplit split(args.output_pixels(), std::clamp<int64_t>(fitting, 1, kIntegerGemmRows),
                           n, products, pool.size(),
                           fitting >= kIntegerGemmRows ? IntegerStripRows() : 1);

  // The products go innermost, since neighbouring groups share lines of the cache.
  const auto multiply = [&](int64_t task, std::byte* own) {
    const int64_t product = task % products;
    const Extent rows = split.Rows(task / products);
    const Extent columns = split.Columns(task / products);
    IntegerGemmArgs gemm{.m = rows.size,
                         .n = n,
                         .k = k,
                         .a_zero = {&args.zero},
                         .packed_b = &filter.matrices[product],
                         .b_zero = args.weight_zero,
                         .output = args.output.At(rows.begin, product * n)};
    if (gemm.b_zero.varies) gemm.b_zero.data += product * n;
    if (pointwise) {
      gemm.a = ByteView{args.input, shape.input_channels, 1, args.is_signed}.At(rows.begin,
                                                                                product * inputs);
    } else {
      auto* patches = reinterpret_cast<uint8_t*>(own + kIntegerGemmScratch);
      if (k > 0) GatherPatches(shape, args, rows, {product * inputs, inputs}, patches);
      gemm.a = {patches, k, 1, args.is_signed};
    }
    IntegerGemmPart(gemm, {0, rows.size}, columns, own);
    FinishCodes(args, rows, {product * n + columns.begin, columns.size});
  };
  RunIntegerConvTasks(shape, split.count() * products, pool, scratch, multiply);
}

}  // namespace lampo::cpu
