#include "lampo/cpu/integer_output.h"

#include <algorithm>
#include <cmath>

#include "lampo/cpu/micro_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/integer_output.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/byte_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<int32_t> di;
constexpr int64_t kRun = 256;

// What the rows of up to kRun columns share. The arrays may be read in whole vectors.
struct Columns {
  int64_t count;
  HWY_ALIGN int32_t bias[kRun];
  HWY_ALIGN float factors[kRun];
};

HWY_INLINE void SetFactors(const IntegerOutput& output, int64_t row, float divisor,
                           Columns& columns) {
  const float* scales = output.column_scales;
  const float row_scale = output.row_scales != nullptr ? output.row_scales[row] : 1;
  const auto scale = hn::Set(df, output.scale * row_scale);
  ForEachVector(df, columns.count, [&](int64_t j, auto lanes) HWY_ATTR {
    const auto product = scales != nullptr ? hn::Mul(scale, lanes.Load(df, scales + j)) : scale;
    hn::Store(hn::Div(product, hn::Set(df, divisor)), df, columns.factors + j);
  });
}

template <class Lanes>
HWY_INLINE auto Biased(const int32_t* sums, const Columns& columns, int64_t j, Lanes lanes) {
  return hn::Add(lanes.Load(di, sums + j), hn::Load(di, columns.bias + j));
}

template <class Lanes>
HWY_INLINE auto Scaled(const int32_t* sums, const Columns& columns, int64_t j, Lanes lanes) {
  return hn::Mul(hn::ConvertTo(df, Biased(sums, columns, j, lanes)),
                 hn::Load(df, columns.factors + j));
}

HWY_INLINE void StoreFloats(const int32_t* sums, const Columns& columns, const OutputStage& stage,
                            float* to) {
  if (stage.activation.kind == ActivationKind::kNone && stage.alpha == 1) {
    const float* bias = stage.bias;
    const float* residual = stage.residual;
    return ForEachVector(df, columns.count, [&](int64_t j, auto lanes) HWY_ATTR {
      auto x = Scaled(sums, columns, j, lanes);
      if (bias != nullptr) x = hn::Add(x, lanes.Load(df, bias + j));
      if (residual != nullptr) x = hn::Add(x, lanes.Load(df, residual + j));
      lanes.Store(x, df, to + j);
    });
  }
  HWY_ALIGN float scaled[kRun];
  ForEachVector(df, columns.count, [&](int64_t j, auto lanes) HWY_ATTR {
    hn::Store(Scaled(sums, columns, j, lanes), df, scaled + j);
  });
  FinishSums(scaled, 0, 1, columns.count, stage, to, 0);
}

// Whether the stage, apart from its bias, amounts to narrower limits for the codes.
bool AtMostClips(const IntegerOutput& output) {
  const OutputStage& stage = output.stage;
  const Activation& clip = stage.activation;
  if (stage.alpha != 1 || stage.residual != nullptr) return false;
  return clip.kind == ActivationKind::kNone ||
         (clip.kind == ActivationKind::kClip && clip.alpha <= clip.beta && output.code_scale > 0);
}

HWY_FLATTEN void FinishColumns(const int32_t* sums, int64_t sums_stride, int64_t rows,
                               int64_t count, const IntegerOutput& output) {
  Columns columns;
  columns.count = count;
  ForEachVector(di, count, [&](int64_t j, auto lanes) HWY_ATTR {
    const auto bias = output.bias != nullptr ? lanes.Load(di, output.bias + j) : hn::Zero(di);
    hn::Store(bias, di, columns.bias + j);
  });
  const int64_t stride = output.stride;
  if (output.type == IntegerResult::kInt32) {
    auto* to = static_cast<int32_t*>(output.data);
    for (int64_t i = 0; i < rows; ++i, sums += sums_stride) {
      ForEachVector(di, count, [&](int64_t j, auto lanes) HWY_ATTR {
        lanes.Store(Biased(sums, columns, j, lanes), di, to + i * stride + j);
      });
    }
    return;
  }

  const bool floats = output.type == IntegerResult::kFloat32;
  // A float bias is added before the division, so it can only skip one that changes nothing.
  const float* shifts = output.stage.bias;
  const bool direct =
      !floats && AtMostClips(output) && (shifts == nullptr || output.code_scale == 1);
  ByteRounder rounder(output.type == IntegerResult::kInt8, output.code_zero_point);
  if (const Activation& clip = output.stage.activation;
      direct && clip.kind == ActivationKind::kClip) {
    rounder.Narrow(clip.alpha / output.code_scale, clip.beta / output.code_scale);
  }
  for (int64_t i = 0; i < rows; ++i, sums += sums_stride) {
    if (i == 0 || output.row_scales != nullptr) {
      SetFactors(output, i, direct ? output.code_scale : 1, columns);
    }
    if (direct && shifts != nullptr) {
      rounder.Store(static_cast<uint8_t*>(output.data) + i * stride, count,
                    [&](int64_t j, auto lanes) HWY_ATTR {
                      return hn::Add(Scaled(sums, columns, j, lanes), lanes.Load(df, shifts + j));
                    });
      continue;
    }
    if (direct) {
      rounder.Store(static_cast<uint8_t*>(output.data) + i * stride, count,
                    [&](int64_t j, auto lanes)
                        HWY_ATTR { return Scaled(sums, columns, j, lanes); });
      continue;
    }
    HWY_ALIGN float values[kRun];
    StoreFloats(sums, columns, output.stage.At(i, 0),
                floats ? static_cast<float*>(output.data) + i * stride : values);
    if (floats) continue;
    const auto divisor = hn::Set(df, output.code_scale);
    rounder.Store(static_cast<uint8_t*>(output.data) + i * stride, count,
                  [&](int64_t j, auto lanes)
                      HWY_ATTR { return hn::Div(lanes.Load(df, values + j), divisor); });
  }
}

void FinishIntegerSumsImpl(const int32_t* sums, int64_t sums_stride, int64_t rows, int64_t columns,
                           const IntegerOutput& output) {
  for (int64_t j = 0; j < columns; j += kRun) {
    FinishColumns(sums + j, sums_stride, rows, std::min(kRun, columns - j), output.At(0, j));
  }
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(FinishIntegerSumsImpl);

void FinishIntegerSums(const int32_t* sums, int64_t sums_stride, int64_t rows, int64_t columns,
                       const IntegerOutput& output) {
  HWY_DYNAMIC_DISPATCH(FinishIntegerSumsImpl)(sums, sums_stride, rows, columns, output);
}

}  // namespace lampo::cpu
#endif
