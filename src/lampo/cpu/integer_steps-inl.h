// The ways to multiply one group of A by a vector of groups of B, and add that to the sums.

// Highway includes this once for each instruction set, so the guard toggles.
#if defined(LAMPO_CPU_INTEGER_STEPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMPO_CPU_INTEGER_STEPS_INL_H_
#undef LAMPO_CPU_INTEGER_STEPS_INL_H_
#else
#define LAMPO_CPU_INTEGER_STEPS_INL_H_
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <type_traits>

#include "lampo/cpu/vector_loop-inl.h"

#undef LAMPO_X86_VECTORS
#undef LAMPO_ARM_VECTORS
#undef LAMPO_DOT_ATTR
#define LAMPO_X86_VECTORS (HWY_ARCH_X86_64 && HWY_TARGET <= HWY_SSSE3)
#define LAMPO_ARM_VECTORS (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

// What a function needs in order to contain DotStep.
#if !LAMPO_ARM_VECTORS || defined(__ARM_FEATURE_DOTPROD)
#define LAMPO_DOT_ATTR
#elif HWY_COMPILER_CLANG
#define LAMPO_DOT_ATTR __attribute__((target("dotprod")))
#else
#define LAMPO_DOT_ATTR __attribute__((target("arch=armv8.2-a+crypto+dotprod")))
#endif

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {

using Groups = hn::ScalableTag<int32_t>;
using GroupVector = hn::Vec<Groups>;
inline constexpr int64_t kGroupLanes = kLanesOf<Groups>;

/// The portable targets follow Arm, which lets any processor test that.
inline constexpr bool kSignedRows = !LAMPO_X86_VECTORS;

/// Their every operation is a loop, and Clang takes minutes over a whole tile of those.
inline constexpr bool kSmallTiles = !LAMPO_X86_VECTORS && !LAMPO_ARM_VECTORS;

/// Field `kIndex` of each group, of `kBits` bits with a sign.
template <int kBits, int kIndex>
HWY_INLINE GroupVector FieldOf(GroupVector groups) {
  return hn::ShiftRight<32 - kBits>(hn::ShiftLeft<32 - kBits - kBits * kIndex>(groups));
}

/// sum += terms.
HWY_INLINE void AddTerms(GroupVector terms, GroupVector& sum) {
#if HWY_COMPILER_GCC_ACTUAL && LAMPO_X86_VECTORS && HWY_TARGET <= HWY_AVX2
  // GCC would reorder the additions of an unrolled loop, and run out of registers.
  asm volatile("vpaddd %1, %0, %0" : "+v"(sum.raw) : "v"(terms.raw));
#else
  sum = hn::Add(sum, terms);
#endif
}

/// Two int16 by two int16.
struct WordStep {
  static constexpr int kRows = kSmallTiles ? 1 : 4;
  static constexpr int kVectors = 2;

  static HWY_INLINE void Add(GroupVector a, GroupVector b, GroupVector& sum) {
    const Groups d;
#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
    const hn::Repartition<int16_t, Groups> d16;
    GroupVector rest = hn::Zero(d);
    const GroupVector terms = hn::ReorderWidenMulAccumulate(d, hn::BitCast(d16, a),
                                                            hn::BitCast(d16, b), hn::Zero(d), rest);
    AddTerms(hn::RearrangeToOddPlusEven(terms, rest), sum);
#else
    static_cast<void>(d);
    AddTerms(hn::Mul(FieldOf<16, 0>(a), FieldOf<16, 0>(b)), sum);
    AddTerms(hn::Mul(FieldOf<16, 1>(a), FieldOf<16, 1>(b)), sum);
#endif
  }
};

#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
/// Two groups of small int16 at once, in half the multiplications, by Winograd's inner product:
/// (a + b') (a' + b) = a b + a' b' + a a' + b b'. The caller takes off the last two terms, each of
/// which depends on one factor alone.
struct CrossedWordStep {
  static constexpr int kRows = 4;
  static constexpr int kVectors = 2;

  static HWY_INLINE void Add(GroupVector a, GroupVector b, GroupVector next_a, GroupVector next_b,
                             GroupVector& sum) {
    const auto add = [](GroupVector x, GroupVector y) HWY_ATTR {
      const hn::Repartition<int16_t, Groups> d16;
      return hn::BitCast(Groups(), hn::Add(hn::BitCast(d16, x), hn::BitCast(d16, y)));
    };
    WordStep::Add(add(a, next_b), add(next_a, b), sum);
  }
};
#endif

/// Four bytes by four int8, with no special instruction.
struct SplitStep {
  static constexpr int kRows = kSmallTiles ? 1 : 3;
  static constexpr int kVectors = 2;

  static HWY_INLINE void Add(GroupVector a, GroupVector b, GroupVector& sum) {
#if LAMPO_X86_VECTORS || LAMPO_ARM_VECTORS
    const hn::Repartition<std::conditional_t<kSignedRows, int16_t, uint16_t>, Groups> da;
    const hn::Repartition<int16_t, Groups> db;
    const auto odd = [](auto v) HWY_ATTR { return hn::BitCast(Groups(), hn::ShiftRight<8>(v)); };
    WordStep::Add(odd(hn::ShiftLeft<8>(hn::BitCast(da, a))),
                  odd(hn::ShiftLeft<8>(hn::BitCast(db, b))), sum);
    WordStep::Add(odd(hn::BitCast(da, a)), odd(hn::BitCast(db, b)), sum);
#else
    AddTerms(hn::Mul(FieldOf<8, 0>(a), FieldOf<8, 0>(b)), sum);
    AddTerms(hn::Mul(FieldOf<8, 1>(a), FieldOf<8, 1>(b)), sum);
    AddTerms(hn::Mul(FieldOf<8, 2>(a), FieldOf<8, 2>(b)), sum);
    AddTerms(hn::Mul(FieldOf<8, 3>(a), FieldOf<8, 3>(b)), sum);
#endif
  }
};

/// Four bytes by four int8 in one instruction, which Highway 1.0 does not offer. The targets that
/// have none imitate it, so that everything around it is tested on any processor.
struct DotStep {
  // Twelve sums cover the latency on x86. Arm has the registers for twice as many.
  static constexpr int kRows = kSmallTiles ? 1 : 6;
  static constexpr int kVectors = kSignedRows ? 4 : 2;

  static HWY_INLINE void Add(GroupVector a, GroupVector b, GroupVector& sum) {
#if LAMPO_X86_VECTORS && HWY_TARGET <= HWY_AVX3
    asm volatile("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
#elif LAMPO_X86_VECTORS && HWY_TARGET == HWY_AVX2
    asm volatile("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(b.raw));
#elif LAMPO_ARM_VECTORS
    asm volatile("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum.raw) : "w"(a.raw), "w"(b.raw));
#else
    SplitStep::Add(a, b, sum);
#endif
  }
};

#if LAMPO_X86_VECTORS
/// The sums of the products of neighbouring uint8 and int8, saturated to int16.
HWY_INLINE auto SaturatedPairSums(GroupVector a, GroupVector b) {
  using Words = hn::Vec<hn::Repartition<int16_t, Groups>>;
#if HWY_TARGET <= HWY_AVX3
  return Words{_mm512_maddubs_epi16(a.raw, b.raw)};
#elif HWY_TARGET == HWY_AVX2
  return Words{_mm256_maddubs_epi16(a.raw, b.raw)};
#else
  return Words{_mm_maddubs_epi16(a.raw, b.raw)};
#endif
}

/// Adds each two neighbouring int16 to their sum.
template <class Words>
HWY_INLINE void AddNeighbours(Words words, GroupVector& sum) {
#if HWY_COMPILER_GCC_ACTUAL && HWY_TARGET == HWY_AVX2
  // No register is left for the ones, and GCC would rather keep a sum in memory.
  constexpr int64_t kFour = 0x0001000100010001;
  static constexpr __m256i kOnes = {kFour, kFour, kFour, kFour};
  asm volatile("vpmaddwd %2, %1, %1\n\tvpaddd %1, %0, %0"
               : "+x"(sum.raw), "+x"(words.raw)
               : "m"(kOnes));
#else
  WordStep::Add(hn::BitCast(Groups(), words), hn::Set(Groups(), 0x00010001), sum);
#endif
}

/// Four uint8 by four int8 among which is no large pair. It takes three instructions where
/// WordStep takes four, which makes it a fifth faster.
struct PairStep {
  static constexpr int kRows = 4;
  static constexpr int kVectors = 2;

  static HWY_INLINE void Add(GroupVector a, GroupVector b, GroupVector& sum) {
    AddNeighbours(SaturatedPairSums(a, b), sum);
  }
};

/// Two groups at once, for int8 so small that four products fit an int16. Saving one multiplication
/// of four makes it another quarter faster.
struct DoublePairStep {
  static constexpr int kRows = 4;
  static constexpr int kVectors = 2;

  static HWY_INLINE void Add(GroupVector a, GroupVector b, GroupVector next_a, GroupVector next_b,
                             GroupVector& sum) {
    AddNeighbours(hn::Add(SaturatedPairSums(a, b), SaturatedPairSums(next_a, next_b)), sum);
  }
};
#endif

}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
