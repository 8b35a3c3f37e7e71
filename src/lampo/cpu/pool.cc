#include "lampo/cpu/pool.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "lampo/cpu/grain.h"
#include "lampo/cpu/pool_taps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/pool.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/fold-inl.h"
#include "lampo/cpu/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

using D = hn::ScalableTag<float>;
using V = hn::Vec<D>;
constexpr D d;

/// Folds one window of `image` for every channel. A sum is divided by `divisor`.
template <class Fold>
HWY_FLATTEN void PoolWindow(const PoolShape& shape, const PoolTaps& rows, const PoolTaps& columns,
                            float divisor, const float* image, float* output) {
  constexpr int64_t kLanes = kLanesOf<D>;
  const int64_t channels = shape.channels;
  const int64_t corner = (rows.first * shape.width.input + columns.first) * channels;
  const int64_t row_step = shape.height.dilation * shape.width.input * channels;
  const int64_t column_step = shape.width.dilation * channels;
  const auto for_each_tap = [&](int64_t channel, const auto& body) HWY_ATTR {
    for (int64_t row = 0; row < rows.inside; ++row) {
      const int64_t line = corner + row * row_step + channel;
      for (int64_t column = 0; column < columns.inside; ++column) {
        body(image + line + column * column_step);
      }
    }
  };
  const auto finish = [&](V v) HWY_ATTR {
    return std::is_same_v<Fold, SumFold> ? hn::Div(v, hn::Set(d, divisor)) : v;
  };

  // Four vectors at a time share the loop over taps and hide each other's latency.
  const V identity = hn::Set(d, Fold::kIdentity);
  int64_t channel = 0;
  for (; channel + 4 * kLanes <= channels; channel += 4 * kLanes) {
    V a0 = identity, a1 = identity, a2 = identity, a3 = identity;
    for_each_tap(channel, [&](const float* tap) HWY_ATTR {
      a0 = Fold::Merge(a0, hn::LoadU(d, tap));
      a1 = Fold::Merge(a1, hn::LoadU(d, tap + kLanes));
      a2 = Fold::Merge(a2, hn::LoadU(d, tap + 2 * kLanes));
      a3 = Fold::Merge(a3, hn::LoadU(d, tap + 3 * kLanes));
    });
    hn::StoreU(finish(a0), d, output + channel);
    hn::StoreU(finish(a1), d, output + channel + kLanes);
    hn::StoreU(finish(a2), d, output + channel + 2 * kLanes);
    hn::StoreU(finish(a3), d, output + channel + 3 * kLanes);
  }
  ForEachVector(d, channels - channel, [&](int64_t i, auto lanes) HWY_ATTR {
    V a = identity;
    for_each_tap(channel + i,
                 [&](const float* tap) HWY_ATTR { a = Fold::Merge(a, lanes.Load(d, tap)); });
    lanes.Store(finish(a), d, output + channel + i);
  });
}

/// Computes output pixels [begin, end), counted through the whole batch.
void PoolPixels(PoolOp op, const PoolShape& shape, const float* input, float* output, int64_t begin,
                int64_t end) {
  const int64_t image_size = shape.height.input * shape.width.input * shape.channels;
  for (int64_t pixel = begin; pixel < end;) {
    const int64_t line = pixel / shape.width.output;
    const float* image = input + line / shape.height.output * image_size;
    const PoolTaps rows = TapsAt(shape.height, line % shape.height.output);
    for (int64_t x = pixel % shape.width.output; x < shape.width.output && pixel < end;
         ++x, ++pixel) {
      const PoolTaps columns = TapsAt(shape.width, x);
      float* result = output + pixel * shape.channels;
      if (op == PoolOp::kMax) {
        PoolWindow<MaxFold>(shape, rows, columns, 1, image, result);
      } else {
        const int64_t count =
            op == PoolOp::kAverage ? rows.inside * columns.inside : rows.padded * columns.padded;
        const auto divisor = static_cast<float>(std::max<int64_t>(count, 1));
        PoolWindow<SumFold>(shape, rows, columns, divisor, image, result);
      }
    }
  }
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(PoolPixels);

void Pool(PoolOp op, const PoolShape& shape, const float* input, float* output, ThreadPool& pool) {
  if (shape.channels == 0) return;
  const int64_t pixels = shape.batch * shape.height.output * shape.width.output;
  const int64_t taps = std::min(shape.height.kernel, shape.height.input) *
                       std::min(shape.width.kernel, shape.width.input);
  pool.ParallelRanges(pixels, GrainFor(taps * shape.channels),
                      [&](int64_t begin, int64_t end, int) {
                        HWY_DYNAMIC_DISPATCH(PoolPixels)(op, shape, input, output, begin, end);
                      });
}

}  // namespace lampo::cpu
#endif
