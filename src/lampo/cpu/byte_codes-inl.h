// Rounds vectors of floats to uint8 or int8 codes that share a zero point.

// Highway includes this once for each instruction set, so the guard toggles.
#if defined(LAMPO_CPU_BYTE_CODES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMPO_CPU_BYTE_CODES_INL_H_
#undef LAMPO_CPU_BYTE_CODES_INL_H_
#else
#define LAMPO_CPU_BYTE_CODES_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "lampo/cpu/vector_loop-inl.h"
#include "lampo/cpu/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {

/// Rounds quotients with ties to even, adds the zero point and saturates. NaN gives the lowest.
class ByteRounder {
 public:
  ByteRounder(bool is_signed, int32_t zero_point)
      : flip_(is_signed ? 0x80 : 0),
        zero_(zero_point + flip_),
        low_(static_cast<float>(-zero_)),
        high_(low_ + 255) {}

  /// Clips the quotients first.
  void Narrow(float low, float high) {
    const float narrow_low = std::clamp(low, low_, high_);
    high_ = std::clamp(high, low_, high_);
    low_ = narrow_low;
  }

  /// Stores the codes of `count` quotients, which `quotients(offset, lanes)` gives as ForEachVector
  /// would ask for them.
  template <class Quotients>
  HWY_INLINE void Store(uint8_t* codes, int64_t count, const Quotients& quotients) const {
    const hn::ScalableTag<float> df;
    const hn::ScalableTag<int32_t> di;
    const hn::Rebind<uint8_t, decltype(df)> d8;
    const auto low = hn::Set(df, low_);
    const auto high = hn::Set(df, high_);
    const auto offset = hn::Set(di, std::bit_cast<int32_t>(kRoundingShift) - zero_);
    const uint8_t flip = flip_;
    // As uint8. Clipping first also keeps a product and the shift from being fused.
    const auto round = [&](int64_t i, auto lanes) HWY_ATTR {
      const auto x = quotients(i, lanes);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
      const auto clipped = hn::Min(hn::Max(x, low), high);
#else
      const auto clipped = hn::Min(hn::IfThenElse(hn::Gt(x, low), x, low), high);
#endif
      return hn::Sub(hn::BitCast(di, hn::Add(clipped, hn::Set(df, kRoundingShift))), offset);
    };
    int64_t done = 0;
#if HWY_TARGET == HWY_AVX2
    // Narrowing four vectors together takes a third of the shuffles.
    for (; done + 32 <= count; done += 32) {
      const auto part = [&](int64_t i) HWY_ATTR { return round(done + 8 * i, AllLanes{}).raw; };
      const __m256i mixed = _mm256_packus_epi16(_mm256_packs_epi32(part(0), part(1)),
                                                _mm256_packs_epi32(part(2), part(3)));
      const hn::Vec256<uint8_t> bytes{
          _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
      const hn::Full256<uint8_t> all;
      hn::StoreU(hn::Xor(bytes, hn::Set(all, flip)), all, codes + done);
    }
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    for (; done + 64 <= count; done += 64) {
      const auto part = [&](int64_t i) HWY_ATTR { return round(done + 16 * i, AllLanes{}).raw; };
      const __m512i mixed = _mm512_packus_epi16(_mm512_packs_epi32(part(0), part(1)),
                                                _mm512_packs_epi32(part(2), part(3)));
      constexpr int32_t kOrder[] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
      const hn::Full512<uint8_t> all;
      const auto bytes =
          hn::TableLookupLanes(hn::Vec512<int32_t>{mixed}, hn::SetTableIndices(di, kOrder));
      hn::StoreU(hn::Xor(hn::BitCast(all, bytes), hn::Set(all, flip)), all, codes + done);
    }
#endif
    ForEachVector(df, count - done, [&](int64_t i, auto lanes) HWY_ATTR {
      const auto bytes = hn::DemoteTo(d8, round(done + i, lanes));
      lanes.Store(hn::Xor(bytes, hn::Set(d8, flip)), d8, codes + done + i);
    });
  }

 private:
  uint8_t flip_;  // between uint8 and the codes
  int32_t zero_;  // as uint8
  float low_;
  float high_;
};

}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
