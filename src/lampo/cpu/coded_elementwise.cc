#include "lampo/cpu/coded_elementwise.h"

#include <bit>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/coded_elementwise.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/byte_codes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<int32_t> di;

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

constexpr hn::ScalableTag<uint8_t> bytes;
using AllBytes = hn::Vec<decltype(bytes)>;

/// A shuffle looks up 16 entries by the low four bits, and each higher bit picks one of two halves.
template <int kEntries>
HWY_INLINE AllBytes LookUpAmong(const uint8_t* table, AllBytes codes) {
  if constexpr (kEntries == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(bytes, table), hn::And(codes, hn::Set(bytes, 15)));
  } else {
    constexpr int kHalf = kEntries / 2;
    return hn::IfThenElse(hn::TestBit(codes, hn::Set(bytes, kHalf)),
                          LookUpAmong<kHalf>(table + kHalf, codes),
                          LookUpAmong<kHalf>(table, codes));
  }
}

#endif

void LookUpRun(const uint8_t* table, const uint8_t* input, uint8_t* output, int64_t count) {
  int64_t i = 0;
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  for (constexpr int64_t kStep = kLanesOf<decltype(bytes)>; i + kStep <= count; i += kStep) {
    hn::StoreU(LookUpAmong<kCodeCount>(table, hn::LoadU(bytes, input + i)), bytes, output + i);
  }
#endif
  for (; i < count; ++i) output[i] = table[input[i]];
}

/// Gives the values of an operand. `kCoded` promises that it holds codes.
template <bool kCoded>
class Reader {
 public:
  HWY_INLINE explicit Reader(const CodedOperand& operand)
      : data_(operand.data), is_coded_(operand.coding.has_value()) {
    const Coding coding = operand.coding.value_or(Coding());
    bits_ = hn::Set(di, std::bit_cast<int32_t>(kBase) | coding.flip());
    zero_ = hn::Set(df, kBase + static_cast<float>(coding.zero_point - coding.lowest()));
    scale_ = hn::Set(df, coding.scale);
  }

  template <class Lanes>
  HWY_INLINE auto At(int64_t i, Lanes lanes) const {
    if (!kCoded && !is_coded_) return lanes.Load(df, static_cast<const float*>(data_) + i);
    const hn::Rebind<uint8_t, decltype(df)> d8;
    const auto codes = hn::PromoteTo(di, lanes.Load(d8, static_cast<const uint8_t*>(data_) + i));
    return hn::Mul(hn::Sub(hn::BitCast(df, hn::Xor(codes, bits_)), zero_), scale_);
  }

 private:
  // With a byte in its low bits this is that much larger, which saves converting the byte.
  static constexpr float kBase = 0x1p23f;

  const void* data_;
  bool is_coded_;
  hn::Vec<decltype(di)> bits_;
  hn::Vec<decltype(df)> zero_;
  hn::Vec<decltype(df)> scale_;
};

template <bool kAddsCodes>
HWY_FLATTEN void Combine(CodedOp op, const CodedOperand& a, const CodedOperand& b,
                         const Encoding& result, uint8_t* output, int64_t count) {
  const Reader<kAddsCodes> left(a);
  const Reader<kAddsCodes> right(b);
  const Coding& coding = result.coding;
  ByteRounder rounder(coding.is_signed, coding.zero_point);
  rounder.Narrow(result.low / coding.scale, result.high / coding.scale);
  const auto scale = hn::Set(df, coding.scale);
  rounder.Store(output, count, [&](int64_t i, auto lanes) HWY_ATTR {
    const auto x = left.At(i, lanes);
    const auto y = right.At(i, lanes);
    if (kAddsCodes || op == CodedOp::kAdd) return hn::Div(hn::Add(x, y), scale);
    return hn::Div(op == CodedOp::kMul ? hn::Mul(x, y) : hn::Sub(x, y), scale);
  });
}

void BinaryRun(CodedOp op, const CodedOperand& a, const CodedOperand& b, const Encoding& result,
               uint8_t* output, int64_t count) {
  const bool adds_codes = op == CodedOp::kAdd && a.coding && b.coding;
  (adds_codes ? Combine<true> : Combine<false>)(op, a, b, result, output, count);
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(LookUpRun);
HWY_EXPORT(BinaryRun);

void LookUp(const uint8_t* table, const uint8_t* input, uint8_t* output, int64_t count) {
  HWY_DYNAMIC_DISPATCH(LookUpRun)(table, input, output, count);
}

void CodedBinary(CodedOp op, const CodedOperand& a, const CodedOperand& b, const Encoding& result,
                 uint8_t* output, int64_t count) {
  HWY_DYNAMIC_DISPATCH(BinaryRun)(op, a, b, result, output, count);
}

}  // namespace lampo::cpu
#endif
