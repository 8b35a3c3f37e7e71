#include "lampo/cpu/nibble_dot.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/nibble_dot.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/output_stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr Floats d;
constexpr hn::RebindToSigned<Floats> di;
using Ints = hn::Vec<decltype(di)>;
constexpr int64_t kWidth = kNibbleVectors * kFloatLanes;
constexpr int64_t kRowBytes = 4 * kWidth;
// A core reads four streams from memory about half as fast again as one.
constexpr int64_t kStreams = 4;
constexpr uintptr_t kFetchDistance = 768;  // bytes

// Dot gives, for each lane, the sum of the products of four nibbles and four signed bytes, in a
// form that Plus adds for a step. Widened gives such a sum times a factor below 2^15.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4

constexpr bool kQuick = true;
constexpr hn::Repartition<int16_t, Floats> d16;
using StepSum = hn::Vec<decltype(d16)>;

#if HWY_TARGET <= HWY_AVX3
HWY_INLINE StepSum Dot(Ints codes, Ints x) { return {_mm512_maddubs_epi16(codes.raw, x.raw)}; }
HWY_INLINE Ints AddHalves(StepSum a, StepSum b) { return {_mm512_madd_epi16(a.raw, b.raw)}; }
#elif HWY_TARGET == HWY_AVX2
HWY_INLINE StepSum Dot(Ints codes, Ints x) { return {_mm256_maddubs_epi16(codes.raw, x.raw)}; }
HWY_INLINE Ints AddHalves(StepSum a, StepSum b) { return {_mm256_madd_epi16(a.raw, b.raw)}; }
#else
HWY_INLINE StepSum Dot(Ints codes, Ints x) { return {_mm_maddubs_epi16(codes.raw, x.raw)}; }
HWY_INLINE Ints AddHalves(StepSum a, StepSum b) { return {_mm_madd_epi16(a.raw, b.raw)}; }
#endif

HWY_INLINE StepSum Plus(StepSum a, StepSum b) {
  StepSum sum = hn::Add(a, b);
  // Left alone, compilers regroup a step's additions into a tree that the registers cannot hold.
  asm("" : "+v"(sum.raw));
  return sum;
}

HWY_INLINE Ints Widened(StepSum sum, int factor) {
  return AddHalves(sum, hn::Set(d16, static_cast<int16_t>(factor)));
}

#else

constexpr bool kQuick = false;
using StepSum = Ints;

HWY_INLINE StepSum Dot(Ints codes, Ints x) {
  Ints sum = hn::Zero(di);
  for (int shift = 0; shift < 32; shift += 8) {
    const Ints code = hn::And(hn::ShiftRightSame(codes, shift), hn::Set(di, 15));
    sum = hn::Add(sum, hn::Mul(code, hn::ShiftRight<24>(hn::ShiftLeftSame(x, 24 - shift))));
  }
  return sum;
}
HWY_INLINE StepSum Plus(StepSum a, StepSum b) { return hn::Add(a, b); }
HWY_INLINE Ints Widened(StepSum sum, int factor) { return hn::Mul(sum, hn::Set(di, factor)); }

#endif

// Multiplies one plane of a step by kLines rows or pieces.
template <int kWords, int kLines>
HWY_INLINE void SumStep(const uint8_t* a, int64_t a_stride, const std::byte* b, int64_t b_stride,
                        StepSum (&sums)[kLines][kNibbleVectors]) {
  const Ints mask = hn::Set(di, 0x0F0F0F0F);
  LAMPO_UNROLLED for (int word = 0; word < kWords; ++word) {
    const auto* row = reinterpret_cast<const int32_t*>(b + word * b_stride);
    LAMPO_UNROLLED for (int line = 0; line < kRowBytes; line += 64) {
      Fetch<3>(reinterpret_cast<uintptr_t>(row) + kFetchDistance + line);
    }
    LAMPO_UNROLLED for (int half = 0; half < 2; ++half) {
      Ints codes[kNibbleVectors];
      LAMPO_UNROLLED for (int v = 0; v < kNibbleVectors; ++v) {
        const Ints both = hn::LoadU(di, row + v * kFloatLanes);
        codes[v] = hn::And(half == 0 ? both : hn::ShiftRight<4>(both), mask);
      }
      LAMPO_UNROLLED for (int i = 0; i < kLines; ++i) {
        int32_t four = 0;
        std::memcpy(&four, a + i * a_stride + word * kWordDepth + half * 4, 4);
        const Ints x = hn::Set(di, four);
        LAMPO_UNROLLED for (int v = 0; v < kNibbleVectors; ++v) {
          const StepSum dot = Dot(codes[v], x);
          sums[i][v] = word + half == 0 ? dot : Plus(sums[i][v], dot);
        }
      }
    }
  }
}

// What is compiled apart. With one step and one plane in a block, no sum waits in 32 bits.
enum class Blocks : uint8_t { kShortSteps, kOneStep, kAny };

// The sums of a block, before its zero points are taken out. With three pieces there is one row,
// and they are those of its first two pieces and of its third.
template <Blocks kBlocks, int kRows, int kPieces, int kSums>
HWY_INLINE void SumBlock(const uint8_t* a, int64_t a_stride, int64_t depth, int64_t any_planes,
                         const std::byte* b, Ints (&sums)[kSums][kNibbleVectors]) {
  constexpr int kWords = kBlocks == Blocks::kShortSteps ? 2 : 4;
  const int64_t planes = kBlocks == Blocks::kOneStep ? 1 : any_planes;
  const int64_t end = kBlocks == Blocks::kAny ? depth : kWords * kWordDepth;
  LAMPO_UNROLLED for (int i = 0; i < kSums; ++i) {
    LAMPO_UNROLLED for (int v = 0; v < kNibbleVectors; ++v) sums[i][v] = hn::Zero(di);
  }
  const auto add_plane = [&](const std::byte* words, int factor) HWY_ATTR {
    for (int64_t p = 0; p < end; p += kWords * kWordDepth, words += kWords * planes * kRowBytes) {
      StepSum step[kRows * kPieces][kNibbleVectors];
      SumStep<kWords>(a + p, a_stride, words, planes * kRowBytes, step);
      LAMPO_UNROLLED for (int i = 0; i < kRows * kPieces; ++i) {
        LAMPO_UNROLLED for (int v = 0; v < kNibbleVectors; ++v) {
          Ints& sum = sums[kPieces == 1 ? i : i / 2][v];
          sum = hn::Add(sum, Widened(step[i][v], kPieces > 1 && i == 0 ? 256 * factor : factor));
        }
      }
    }
  };
  for (int plane = 0; plane < planes; ++plane) add_plane(b + plane * kRowBytes, 1 << (4 * plane));
}

// Takes the zero points out of a block's sums, and adds them to the results at their scales.
template <int kRows, int kPieces, int kSums>
HWY_INLINE void AddScaled(const Ints (&sums)[kSums][kNibbleVectors], const NibbleLayout& layout,
                          const std::byte* header, const RowBlock* blocks, int64_t blocks_per_row,
                          float* results, int64_t stride) {
  const auto* scales = reinterpret_cast<const float*>(header);
  const auto* zeros = reinterpret_cast<const uint8_t*>(header + kRowBytes);
  LAMPO_UNROLLED for (int v = 0; v < kNibbleVectors; ++v) {
    const hn::Rebind<uint8_t, Floats> d8;
    const Ints zero = layout.zero_points == ZeroStorage::kCodes
                          ? hn::PromoteTo(di, hn::LoadU(d8, zeros + v * kFloatLanes))
                          : hn::Set(di, layout.uniform_zero);
    const auto centred = [&](int i, int32_t row_sum) HWY_ATTR {
      return hn::ConvertTo(d, hn::Sub(sums[i][v], hn::Mul(zero, hn::Set(di, row_sum))));
    };
    const FloatVector scale = hn::LoadU(d, scales + v * kFloatLanes);
    LAMPO_UNROLLED for (int i = 0; i < kRows; ++i) {
      const RowBlock& own = blocks[i * blocks_per_row];
      FloatVector sum = centred(i, own.sum);
      if constexpr (kPieces > 1) sum = hn::MulAdd(sum, hn::Set(d, 256), centred(1, own.last_sum));
      float* total = results + i * stride + v * kFloatLanes;
      hn::StoreU(hn::MulAdd(hn::Mul(sum, hn::Set(d, own.scale)), scale, hn::LoadU(d, total)), d,
                 total);
    }
  }
}

template <Blocks kBlocks, int kRows, int kPieces>
HWY_FLATTEN void SumPanels(const IntegerRows& a, int64_t row, const NibbleMatrix& matrix,
                           Extent panels, float* results, int64_t stride) {
  static_assert(kRows == 1 || kPieces == 1);
  const NibbleLayout layout = matrix.layout();
  const int64_t header_bytes = layout.header_bytes();
  const int64_t block_bytes = layout.block_bytes();
  const int64_t depth = a.depth;
  const int64_t blocks_per_row = a.blocks_per_row;
  const uint8_t* const bytes = a.BytesOf(row);
  for (int i = 0; i < kRows; ++i) std::fill_n(results + i * stride, panels.size * kWidth, 0.0f);
  // The panels are cut into runs, which take turns after every block.
  const int64_t run = DivideRoundUp(panels.size, kRows == 1 ? kStreams : 1);
  const int64_t run_bytes = run * layout.panel_bytes();
  for (int64_t lead = 0; lead < run; ++lead) {
    const std::byte* lead_block = matrix.panel(panels.begin + lead);
    const RowBlock* block = a.BlocksOf(row);
    int64_t offset = 0;
    for (int64_t first = 0; first < depth; first += layout.block, offset += block_bytes, ++block) {
      for (int64_t panel = lead, at = offset; panel < panels.size; panel += run, at += run_bytes) {
        const std::byte* header = lead_block + at;
        LAMPO_UNROLLED for (int line = 0; line < kRowBytes; line += 64) {
          Fetch<3>(reinterpret_cast<uintptr_t>(header) + kFetchDistance + line);
        }
        // Otherwise the row's broadcasts would be taken out of this loop, and spilled.
        const uint8_t* x = bytes + first;
        asm volatile("" : "+r"(x));
        Ints sums[kPieces == 1 ? kRows : 2][kNibbleVectors];
        SumBlock<kBlocks, kRows, kPieces>(x, depth, std::min(layout.block, depth - first),
                                          layout.planes, header + header_bytes, sums);
        AddScaled<kRows, kPieces>(sums, layout, header, block, blocks_per_row,
                                  results + panel * kWidth, stride);
      }
    }
  }
}

template <Blocks kBlocks>
void SumRows(const IntegerRows& a, Extent rows, const NibbleMatrix& b, Extent panels, float* sums,
             int64_t stride) {
  if (a.pieces == 1 && rows.size == kNibbleTileRows) {
    return SumPanels<kBlocks, kNibbleTileRows, 1>(a, rows.begin, b, panels, sums, stride);
  }
  const auto sum = a.pieces == 1 ? SumPanels<kBlocks, 1, 1> : SumPanels<kBlocks, 1, 3>;
  for (int64_t i = 0; i < rows.size; ++i) sum(a, rows.begin + i, b, panels, sums + i * stride, 0);
}

void SumIntegerRowsImpl(const IntegerRows& a, Extent rows, const NibbleMatrix& b, Extent panels,
                        float* sums, int64_t stride) {
  const NibbleLayout& layout = b.layout();
  const auto sum = layout.block == kMinNibbleBlock ? SumRows<Blocks::kShortSteps>
                   : layout.block == layout.step() && layout.planes == 1 ? SumRows<Blocks::kOneStep>
                                                                         : SumRows<Blocks::kAny>;
  sum(a, rows, b, panels, sums, stride);
}

bool MultipliesBytesQuicklyImpl() { return kQuick; }

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(MultipliesBytesQuicklyImpl);
HWY_EXPORT(SumIntegerRowsImpl);

bool MultipliesBytesQuickly() { return HWY_DYNAMIC_DISPATCH(MultipliesBytesQuicklyImpl)(); }

void SumIntegerRows(const IntegerRows& a, Extent rows, const NibbleMatrix& b, Extent panels,
                    float* sums, int64_t stride) {
  HWY_DYNAMIC_DISPATCH(SumIntegerRowsImpl)(a, rows, b, panels, sums, stride);
}

}  // namespace lampo::cpu
#endif
