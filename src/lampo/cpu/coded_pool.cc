#include "lampo/cpu/coded_pool.h"

#include <algorithm>
#include <cstdint>

#include "lampo/cpu/grain.h"
#include "lampo/cpu/pool_taps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/coded_pool.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/byte_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

/// The taps of one window that lie inside the image.
struct Window {
  const uint8_t* corner;
  int64_t rows;
  int64_t columns;
  int64_t row_step;
  int64_t column_step;
};

HWY_FLATTEN void Maximum(const Window window, int64_t channels, uint8_t flip, uint8_t* output) {
  const hn::ScalableTag<uint8_t> d;
  const auto flips = hn::Set(d, flip);
  ForEachVector(d, channels, [&](int64_t channel, auto lanes) HWY_ATTR {
    auto peak = hn::Zero(d);
    for (int64_t row = 0; row < window.rows; ++row) {
      const uint8_t* line = window.corner + row * window.row_step + channel;
      for (int64_t column = 0; column < window.columns; ++column) {
        peak = hn::Max(peak, hn::Xor(lanes.Load(d, line + column * window.column_step), flips));
      }
    }
    lanes.Store(hn::Xor(peak, flips), d, output + channel);
  });
}

HWY_FLATTEN void Average(const Window window, int64_t channels, const Coding& coding, float ratio,
                         float count, const ByteRounder& rounder, uint8_t* output) {
  // The sum of this many codes is exact as a float, and far from overflowing an integer.
  constexpr int64_t kLongestRun = 1 << 16;
  const hn::ScalableTag<float> df;
  const hn::ScalableTag<int32_t> di;
  const hn::Rebind<uint8_t, decltype(di)> d8;
  const auto flips = hn::Set(di, coding.flip());
  const int32_t zero = coding.zero_point - coding.lowest();
  rounder.Store(output, channels, [&](int64_t channel, auto lanes) HWY_ATTR {
    auto total = hn::Zero(df);
    for (int64_t row = 0; row < window.rows; ++row) {
      const uint8_t* line = window.corner + row * window.row_step + channel;
      for (int64_t column = 0; column < window.columns;) {
        const int64_t end = std::min(column + kLongestRun, window.columns);
        auto sum = hn::Set(di, static_cast<int32_t>(column - end) * zero);
        for (; column < end; ++column) {
          const auto codes = lanes.Load(d8, line + column * window.column_step);
          sum = hn::Add(sum, hn::Xor(hn::PromoteTo(di, codes), flips));
        }
        total = hn::Add(total, hn::ConvertTo(df, sum));
      }
    }
    return hn::Div(hn::Mul(total, hn::Set(df, ratio)), hn::Set(df, count));
  });
}

/// Computes output pixels [begin, end), counted through the whole batch.
void PoolCodedPixels(PoolOp op, const PoolShape& shape, const Coding& coding, const Coding& result,
                     const uint8_t* input, uint8_t* output, int64_t begin, int64_t end) {
  const int64_t channels = shape.channels;
  const int64_t row_size = shape.width.input * channels;
  const float ratio = coding.scale / result.scale;
  const ByteRounder rounder(result.is_signed, result.zero_point);
  for (int64_t pixel = begin; pixel < end;) {
    const int64_t line = pixel / shape.width.output;
    const uint8_t* image = input + line / shape.height.output * shape.height.input * row_size;
    const PoolTaps rows = TapsAt(shape.height, line % shape.height.output);
    for (int64_t x = pixel % shape.width.output; x < shape.width.output && pixel < end;
         ++x, ++pixel) {
      const PoolTaps columns = TapsAt(shape.width, x);
      const int64_t inside = rows.inside * columns.inside;
      Window window{image, 0, 0, shape.height.dilation * row_size, shape.width.dilation * channels};
      if (inside > 0) {
        window.corner += rows.first * row_size + columns.first * channels;
        window.rows = rows.inside;
        window.columns = columns.inside;
      }
      uint8_t* pooled = output + pixel * channels;
      if (op == PoolOp::kMax) {
        Maximum(window, channels, coding.flip(), pooled);
      } else {
        const int64_t count = op == PoolOp::kAverage ? inside : rows.padded * columns.padded;
        Average(window, channels, coding, ratio, static_cast<float>(std::max<int64_t>(count, 1)),
                rounder, pooled);
      }
    }
  }
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(PoolCodedPixels);

void PoolCodes(PoolOp op, const PoolShape& shape, const Coding& coding, const Coding& result,
               const uint8_t* input, uint8_t* output, ThreadPool& pool) {
  if (shape.channels == 0) return;
  const int64_t pixels = shape.batch * shape.height.output * shape.width.output;
  const int64_t taps = std::min(shape.height.kernel, shape.height.input) *
                       std::min(shape.width.kernel, shape.width.input);
  pool.ParallelRanges(
      pixels, GrainFor(taps * shape.channels / 4), [&](int64_t begin, int64_t end, int) {
        HWY_DYNAMIC_DISPATCH(PoolCodedPixels)(op, shape, coding, result, input, output, begin, end);
      });
}

}  // namespace lampo::cpu
#endif
