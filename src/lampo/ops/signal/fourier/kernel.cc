#include "lampo/op/kernel.h"

#include <algorithm>
#include <type_traits>

#include "lampo/cpu/grain.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/signal/fourier/attrs.h"
#include "lampo/ops/signal/fourier/fft.h"
#include "lampo/tensor/convert.h"
#include "lampo/tensor/dispatch.h"

namespace lampo::ops::fourier {
namespace {

// Where the rows of one tensor lie, counted in samples, each of which is one or two numbers.
struct RowLayout {
  int64_t group_step = 0;
  int64_t row_step = 0;
  int64_t sample_step = 0;
  int64_t samples = 0;
};

// The transforms from input 0 to output 0: `groups` times `rows` of them.
struct Batch {
  int64_t groups = 0;
  int64_t rows = 0;
  int64_t length = 0;
  RowLayout from;
  RowLayout to;
  bool inverse = false;
  // Whether the input is the first half of a real signal's spectrum.
  bool mirrored = false;
  const Tensor* window = nullptr;
  bool lacks_last_axis = false;  // of the input, which is then real
};

// In a real signal's spectrum, the first bin and the middle one are their own conjugates.
template <typename T>
void MakeEndsReal(Complex<T>* spectrum, int64_t length) {
  spectrum[0].im = 0;
  if (length % 2 == 0) spectrum[length / 2].im = 0;
}

// An inverse transform is a forward one between two conjugations.
template <typename Stored, typename T>
void LoadRow(const Batch& batch, const Tensor& input, int64_t start, Complex<T>* row) {
  const int64_t width = batch.lacks_last_axis ? 1 : input.dim(-1);
  const Stored* x = input.Data<Stored>();
  const int64_t n = batch.length;
  const int64_t count = std::min(batch.from.samples, batch.mirrored ? n / 2 + 1 : n);
  const T sign = batch.inverse ? -1 : 1;
  for (int64_t i = 0; i < count; ++i) {
    const Stored* sample = x + (start + i * batch.from.sample_step) * width;
    row[i] = {sample[0], width == 2 ? sign * sample[1] : 0};
  }
  std::fill(row + count, row + n, Complex<T>{0, 0});
  if (batch.window != nullptr) {
    const Stored* window = batch.window->Data<Stored>();
    for (int64_t i = 0; i < n; ++i) row[i] = row[i] * window[i];
  }
  if (batch.mirrored) {
    MakeEndsReal(row, n);
    for (int64_t i = 1; i < n - i; ++i) row[n - i] = Conjugate(row[i]);
  }
}

template <typename Stored, typename T>
void StoreRow(const Batch& batch, const Complex<T>* row, Tensor& output, int64_t start) {
  const int64_t width = output.dim(-1);
  Stored* y = output.MutableData<Stored>();
  const T scale = batch.inverse ? 1 / static_cast<T>(batch.length) : 1;
  const T imaginary_scale = batch.inverse ? -scale : scale;
  for (int64_t i = 0; i < batch.to.samples; ++i) {
    Stored* sample = y + (start + i * batch.to.sample_step) * width;
    sample[0] = static_cast<Stored>(row[i].re * scale);
    if (width == 2) sample[1] = static_cast<Stored>(row[i].im * imaginary_scale);
  }
}

template <bool kInFloat64>
void TransformBatch(RuntimeContext& rt, const Batch& batch) {
  const int64_t padded = PaddedLength(batch.length);
  const int64_t work_size = WorkSize(padded);
  const int64_t count = batch.groups * batch.rows;
  // Memory goes with the shares and not the threads, since one long row can need a great deal.
  // A transform costs at least as much as eight streaming passes.
  const int64_t shares =
      std::min<int64_t>(rt.pool().size(), DivideRoundUp(count, cpu::GrainFor(8 * padded)));
  Dispatch<float, double>(rt.Input(0).dtype(), [&]<typename Stored>() {
    using T = std::conditional_t<kInFloat64, double, Stored>;
    auto* tables = rt.Scratch<Complex<T>>(TableSize(batch.length, padded));
    auto* works = rt.Scratch<Complex<T>>(shares * work_size);
    const Fft<T> fft(batch.length, tables, works);
    rt.pool().ParallelFor(shares, [&](int64_t share, int) {
      Complex<T>* work = works + share * work_size;
      for (int64_t i = count * share / shares; i < count * (share + 1) / shares; ++i) {
        const auto start = [&](const RowLayout& layout) {
          return i / batch.rows * layout.group_step + i % batch.rows * layout.row_step;
        };
        LoadRow<Stored>(batch, rt.Input(0), start(batch.from), work);
        Complex<T>* spectrum = fft.Transform(work);
        if (rt.Input(0).dim(-1) == 1) MakeEndsReal(spectrum, batch.length);
        StoreRow<Stored>(batch, spectrum, rt.Output(0), start(batch.to));
      }
    });
  });
}

class Dft final : public KernelBase {
 public:
  static constexpr bool ComputesInFloat32() { return true; }

  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<DftAttrs>();
    const Tensor& input = rt.Input(0);
    const int axis = NormalizeAxis(rt.HasInput(2) ? ElementAs<int64_t>(rt.Input(2), 0) : attrs.axis,
                                   input.rank());
    const int64_t inner = ElementCount(input.shape(), axis + 1, input.rank() - 1);
    const int64_t given = input.dim(axis);
    const int64_t made = rt.Output(0).dim(axis);
    const int64_t usual_length = attrs.inverse ? made : given;
    TransformBatch</*kInFloat64=*/false>(
        rt, {.groups = ElementCount(input.shape(), 0, axis),
             .rows = inner,
             .length = rt.HasInput(1) ? ElementAs<int64_t>(rt.Input(1), 0) : usual_length,
             .from = {given * inner, 1, inner, given},
             .to = {made * inner, 1, inner, made},
             .inverse = attrs.inverse,
             .mirrored = attrs.inverse && attrs.onesided});
  }
};

class Stft final : public KernelBase {
 public:
  static constexpr bool ComputesInFloat32() { return true; }

  void Run(RuntimeContext& rt) const override {
    const Tensor& signal = rt.Input(0);
    const Tensor* window = rt.OptionalInput(2);
    int64_t length = window != nullptr ? window->size() : signal.dim(1);
    if (rt.HasInput(3)) length = ElementAs<int64_t>(rt.Input(3), 0);
    const int64_t frames = rt.Output(0).dim(1);
    const int64_t bins = rt.Output(0).dim(2);
    // In float32 the faint bins of a steady signal cancel to exactly 0, and vocoders that take
    // their phase as Atan(im / re) then give NaN.
    TransformBatch</*kInFloat64=*/true>(
        rt, {.groups = signal.dim(0),
             .rows = frames,
             .length = length,
             .from = {signal.dim(1), ElementAs<int64_t>(rt.Input(1), 0), 1, length},
             .to = {frames * bins, bins, 1, bins},
             .window = window,
             .lacks_last_axis = signal.rank() == 2});
  }
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<Dft>("DFT");
  registrar.Kernel<Stft>("STFT");
}

}  // namespace lampo::ops::fourier
