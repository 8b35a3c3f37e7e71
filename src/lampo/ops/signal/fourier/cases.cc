#include "lampo/testing/cases.h"

#include <cmath>
#include <numbers>

namespace lampo::ops::fourier {
namespace {

// The real (part 0) or imaginary part of exp(2 pi i turns / n) times re + i im.
double Rotated(double re, double im, int64_t turns, int64_t n, int64_t part) {
  const double angle =
      2 * std::numbers::pi * static_cast<double>(turns % n) / static_cast<double>(n);
  return part == 0 ? re * std::cos(angle) - im * std::sin(angle)
                   : re * std::sin(angle) + im * std::cos(angle);
}

// The defining sum along axis 1 of a complex input of shape [rows, n, 2].
TensorSpec PlainDft(DataType type, int64_t rows, int64_t n, bool inverse) {
  return Formula(type, {rows, n, 2}, [=](Operands in, const Shape& at) {
    double sum = 0;
    for (int64_t j = 0; j < n; ++j) {
      const int64_t sample = (at[0] * n + j) * 2;
      sum += Rotated(in[0][sample], in[0][sample + 1], (inverse ? j : -j) * at[1], n, at[2]);
    }
    return inverse ? sum / static_cast<double>(n) : sum;
  });
}

void AddDftCases(CaseList& cases) {
  for (const int64_t n : {1, 2, 3, 8, 30, 31, 37, 49, 74}) {
    for (const bool inverse : {false, true}) {
      Expect(cases, Format("dft_{}_{}", inverse ? "inverse" : "forward", n), "DFT", 20)
          .Attr("inverse", static_cast<int>(inverse))
          .Input(Random(kFloat64, {2, n, 2}))
          .Output(PlainDft(kFloat64, 2, n, inverse));
    }
  }
  const int64_t rows = cases.Size(140, 128);
  const int64_t n = cases.Size(16, 256);
  Expect(cases, "dft_many_rows", "DFT", 17)
      .Input(Random(kFloat32, {rows, n, 2}))
      .Output(PlainDft(kFloat32, rows, n, false))
      .Benchmark();
  for (const DataType type : TypesOf("DFT", "T1")) {
    Expect(cases, Format("dft_of_a_real_signal_{}", type), "DFT", 20)
        .Attr("onesided", 1)
        .Input(Iota(type, {4, 1}, 1))
        .Output(Data(type, {3, 2}, {10, 0, -2, 2, -2, 0}));
    Expect(cases, Format("dft_back_to_a_real_signal_{}", type), "DFT", 20)
        .Attr("onesided", 1)
        .Attr("inverse", 1)
        .Input(Data(type, {3, 2}, {10, 7, -2, 2, -2, 9}))
        .Output(Iota(type, {4, 1}, 1));
  }
  Expect(cases, "dft_pads_along_a_given_axis", "DFT", 20)
      .Input(Data(kFloat32, {1, 2, 1}, {3, 5}))
      .Input(Scalar(kInt32, 2))
      .Input(Scalar(kInt64, -3))
      .Output(Data(kFloat32, {2, 2, 2}, {3, 0, 5, 0, 3, 0, 5, 0}));
  Expect(cases, "dft_cuts_along_axis_one_in_v17", "DFT", 17)
      .Input(Iota(kFloat32, {1, 3, 2, 1}))
      .Constant(Scalar(kInt64, 2))
      .Output(Data(kFloat32, {1, 2, 2, 2}, {2, 0, 4, 0, -2, 0, -2, 0}));
  Expect(cases, "dft_pads_an_empty_axis", "DFT", 20)
      .Input(Data(kFloat32, {0, 1}, {}))
      .Constant(Scalar(kInt64, 2))
      .Output(Data(kFloat32, {2, 2}, {0, 0, 0, 0}));
  Expect(cases, "dft_no_rows", "DFT", 20)
      .Input(Data(kFloat32, {0, 4, 1}, {}))
      .Output(Data(kFloat32, {0, 4, 2}, {}));
}

void AddBadDftCases(CaseList& cases) {
  for (const int64_t length : {int64_t{0}, int64_t{-3}, INT64_MAX}) {
    Expect(cases, Format("dft_bad_length_{}", length), "DFT", 20)
        .Input(Iota(kFloat32, {4, 1}))
        .Input(Scalar(kInt64, length))
        .Fails(Format("the transform's length is {}", length));
  }
  Expect(cases, "dft_along_the_last_axis", "DFT", 17)
      .Input(Iota(kFloat32, {4, 2}))
      .Fails("axis 1 is the last");
  Expect(cases, "dft_three_parts", "DFT", 20)
      .Input(Iota(kFloat32, {4, 3}))
      .Fails("its last axis must be 1 (real) or 2 (complex)");
  Expect(cases, "dft_one_side_of_a_complex_signal", "DFT", 20)
      .Attr("onesided", 1)
      .Input(Iota(kFloat32, {4, 2}))
      .Fails("a one-sided signal must be real");
}

void AddStftCases(CaseList& cases) {
  for (const DataType type : TypesOf("STFT", "T1")) {
    Expect(cases, Format("stft_leaves_out_a_partial_frame_{}", type), "STFT", 17)
        .Input(Iota(type, {1, 5, 1}, 1))
        .Input(Scalar(kInt32, 2))
        .Input(Data(type, {2}, {1, 2}))
        .Output(Data(type, {1, 2, 2, 2}, {5, 0, -3, 0, 11, 0, -5, 0}));
  }
  Expect(cases, "stft_of_a_real_signal_without_its_last_axis", "STFT", 17)
      .Input(Data(kFloat32, {2, 2}, {1, 2, 3, 5}))
      .Constant(Scalar(kInt64, 1))
      .SkipInput()
      .Constant(Scalar(kInt64, 2))
      .Output(Data(kFloat32, {2, 1, 2, 2}, {3, 0, -1, 0, 8, 0, -2, 0}));
  Expect(cases, "stft_of_a_complex_signal", "STFT", 17)
      .Attr("onesided", 0)
      .Input(Iota(kFloat32, {1, 3, 2}))
      .Constant(Scalar(kInt64, 1))
      .SkipInput()
      .Input(Scalar(kInt64, 2))
      .Output(Data(kFloat32, {1, 2, 2, 2}, {2, 4, -2, -2, 6, 8, -2, -2}));
  // The last bin is (1 + 2^-12)^2 - (1 + 2^-11), which is 0 once the square is a float32.
  Expect(cases, "stft_keeps_a_faint_bin", "STFT", 17)
      .Input(Data(kFloat32, {1, 2, 1}, {1 + 0x1p-12, 1}))
      .Constant(Scalar(kInt64, 1))
      .Constant(Data(kFloat32, {2}, {1 + 0x1p-12, 1 + 0x1p-11}))
      .Output(Data(kFloat32, {1, 1, 2, 2}, {2 + 0x1p-10, 0, 0x1p-24, 0}))
      .Tolerance(1e-6, 0);
  Expect(cases, "stft_takes_the_whole_signal_by_default", "STFT", 17)
      .Input(Iota(kFloat32, {1, 4, 1}, 1))
      .Constant(Scalar(kInt64, INT64_MAX))
      .Output(Data(kFloat32, {1, 1, 3, 2}, {10, 0, -2, 2, -2, 0}));

  const int64_t n = cases.Size(20, 400);
  const int64_t step = cases.Size(8, 160);
  const int64_t frames = cases.Size(60, 100);
  Expect(cases, "stft_spectrogram", "STFT", 17)
      .Input(Random(kFloat32, {2, (frames - 1) * step + n, 1}))
      .Constant(Scalar(kInt64, step))
      .Constant(Random(kFloat32, {n}))
      .Constant(Scalar(kInt64, n))
      .Output(Formula(kFloat32, {2, frames, n / 2 + 1, 2},
                      [=](Operands in, const Shape& at) {
                        const int64_t start = at[0] * in[0].shape()[1] + at[1] * step;
                        double sum = 0;
                        for (int64_t j = 0; j < n; ++j) {
                          sum += Rotated(in[0][start + j] * in[2][j], 0, -j * at[2], n, at[3]);
                        }
                        return sum;
                      }))
      .Benchmark();

  const auto bad = [&](std::string_view name, int64_t frame_step, int64_t window) {
    return Expect(cases, name, "STFT", 17)
        .Input(Iota(kFloat32, {1, 4, 1}))
        .Input(Scalar(kInt64, frame_step))
        .Input(Iota(kFloat32, {window}));
  };
  bad("stft_step_of_zero", 0, 2).Fails("frame_step is 0");
  bad("stft_empty_window", 1, 0).Fails("the transform's length is 0");
  bad("stft_short_signal", 1, 5).Fails("a frame has 5 samples, but the signal has only 4");
  bad("stft_two_lengths", 1, 2).Input(Scalar(kInt64, 3)).Fails("but frame_length is 3");
}

}  // namespace

void AddCases(CaseList& cases) {
  AddDftCases(cases);
  AddBadDftCases(cases);
  AddStftCases(cases);
}

}  // namespace lampo::ops::fourier
