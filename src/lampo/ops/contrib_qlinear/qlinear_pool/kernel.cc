#include "lampo/op/kernel.h"

#include <algorithm>

#include "lampo/cpu/grain.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/coding.h"
#include "lampo/ops/contrib_qlinear/qlinear_pool/attrs.h"

namespace lampo::ops::qlinear_pool {
namespace {

// A window for every axis of the image, so that both layouts are one case. Along the batch and the
// channels it has one tap.
Window WindowOverAllAxes(const QLinearPoolAttrs& attrs, const Shape& x, const Shape& y) {
  const auto input = SpatialDims(x, attrs.layout());
  Window window(x.size());
  const size_t first = attrs.channels_last ? 1 : 2;
  if (attrs.pool.global) {
    for (size_t i = 0; i < input.size(); ++i) window[first + i].kernel = input[i];
  } else {
    const Window spatial = PlaceWindow(attrs.pool.window, input, attrs.pool.window.kernel_shape,
                                       SpatialDims(y, attrs.layout()));
    std::copy(spatial.begin(), spatial.end(), window.begin() + first);
  }
  for (size_t i = 0; i < x.size(); ++i) window[i].input = x[i];
  return window;
}

class CodedPool final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<QLinearPoolAttrs>();
    const Tensor& x = rt.Input(0);
    Tensor& y = rt.Output(0);
    const coded_operand::Coding from(rt, 1);
    const coded_operand::Coding to(rt, 3);
    const Window window = WindowOverAllAxes(attrs, x.shape(), y.shape());
    const Shape strides = DenseStrides(x.shape());
    const auto* bytes = reinterpret_cast<const uint8_t*>(x.bytes());
    const bool is_signed = x.dtype() == kInt8;

    const auto mean_at = [&](const Shape& position) {
      Shape taps(window.size());
      int64_t first = 0;
      double counted = 1;
      for (size_t i = 0; i < window.size(); ++i) {
        const IndexRange inside = window[i].TapsInside(position[i]);
        if (inside.size() == 0) return 0.0f;
        taps[i] = inside.size();
        first += window[i].Position(position[i], inside.begin) * strides[i];
        counted *= static_cast<double>(
            attrs.pool.count_include_pad ? window[i].PaddedTaps(position[i]) : taps[i]);
      }
      int64_t sum = 0;
      Shape tap(window.size());
      do {
        const uint8_t byte = bytes[first + OffsetOf(tap, strides)];
        sum += (is_signed ? static_cast<int8_t>(byte) : byte) - from.zero_point();
      } while (NextPosition(tap, taps));
      return static_cast<float>(static_cast<double>(sum) * from.scale() / counted);
    };

    const auto pool_range = [&](int64_t begin, int64_t end, int /*worker*/) {
      constexpr int64_t kBatch = 256;
      float means[kBatch];
      Shape position = PositionOf(begin, y.shape());
      for (int64_t first = begin; first < end; first += kBatch) {
        const int64_t count = std::min(kBatch, end - first);
        for (int64_t i = 0; i < count; ++i, NextPosition(position, y.shape())) {
          means[i] = mean_at(position);
        }
        to.Encode(means, y.mutable_bytes() + first, count);
      }
    };
    rt.pool().ParallelRanges(y.size(), cpu::GrainFor(16 + x.size() / y.size()), pool_range);
  }
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<CodedPool>("com.microsoft:QLinearAveragePool");
  registrar.Kernel<CodedPool>("com.microsoft:QLinearGlobalAveragePool");
}

}  // namespace lampo::ops::qlinear_pool
