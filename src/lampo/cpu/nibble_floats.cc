#include "lampo/cpu/nibble_floats.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lampo/cpu/nibble_floats.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lampo/cpu/output_stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lampo::cpu::HWY_NAMESPACE {
namespace {

constexpr Floats d;
constexpr hn::RebindToSigned<Floats> di;
constexpr int64_t kWidth = kNibbleVectors * kFloatLanes;

// One vector of columns in one block of a panel.
template <int kPlanes>
class BlockColumns {
 public:
  HWY_INLINE BlockColumns(const NibbleLayout& layout, const std::byte* block, int64_t column)
      : scale_(hn::LoadU(d, reinterpret_cast<const float*>(block) + column)),
        zero_(ZeroPoint(layout, block + 4 * kWidth, column)),
        words_(reinterpret_cast<const int32_t*>(block + layout.header_bytes()) + column) {}

  HWY_INLINE FloatVector scale() const { return scale_; }

  // Calls `body(p, place, code - zero point)` for each depth p in [begin, end). `place` is a
  // constant: p % kWordDepth inside a whole word, else 0.
  template <class Body>
  HWY_INLINE HWY_FLATTEN void ForEachDepth(int64_t begin, int64_t end, const Body& body) const {
    for (int64_t p = begin; p < end;) {
      const int32_t* word = words_ + p / kWordDepth * kPlanes * kWidth;
      const auto low = hn::LoadU(di, word);
      const auto high = hn::LoadU(di, word + (kPlanes - 1) * kWidth);
      const auto centred = [&](int place) HWY_ATTR {
        const auto mask = hn::Set(di, 15);
        auto code = hn::And(hn::ShiftRightSame(low, 4 * place), mask);
        if constexpr (kPlanes == 2) {
          code = hn::Or(code, hn::ShiftLeft<4>(hn::And(hn::ShiftRightSame(high, 4 * place), mask)));
        }
        return hn::Sub(hn::ConvertTo(d, code), zero_);
      };
      if (p % kWordDepth == 0 && p + kWordDepth <= end) {
        Fetch<3>(reinterpret_cast<uintptr_t>(word) + kFetchDistance);
        LAMPO_UNROLLED for (int i = 0; i < kWordDepth; ++i) body(p + i, i, centred(i));
        p += kWordDepth;
      } else {
        body(p, 0, centred(static_cast<int>(p % kWordDepth)));
        ++p;
      }
    }
  }

 private:
  static constexpr uintptr_t kFetchDistance = 2048;  // bytes

  static HWY_INLINE FloatVector ZeroPoint(const NibbleLayout& layout, const std::byte* zeros,
                                          int64_t column) {
    if (layout.zero_points == ZeroStorage::kFloats) {
      return hn::LoadU(d, reinterpret_cast<const float*>(zeros) + column);
    }
    if (layout.zero_points == ZeroStorage::kUniform) {
      return hn::Set(d, static_cast<float>(layout.uniform_zero));
    }
    const hn::Rebind<uint8_t, Floats> d8;
    return hn::ConvertTo(
        d, hn::PromoteTo(di, hn::LoadU(d8, reinterpret_cast<const uint8_t*>(zeros) + column)));
  }

  FloatVector scale_;
  FloatVector zero_;
  const int32_t* words_;
};

template <int kPlanes>
void DecodeVector(const NibbleMatrix& b, Extent depth, int64_t column, int64_t stride, float* to) {
  const NibbleLayout layout = b.layout();
  const int64_t skipped = depth.begin / layout.block;
  const std::byte* block = b.panel(column / kWidth) + skipped * layout.block_bytes();
  for (int64_t first = skipped * layout.block; first < depth.end(); first += layout.block) {
    const BlockColumns<kPlanes> columns(layout, block, column % kWidth);
    columns.ForEachDepth(std::max<int64_t>(depth.begin - first, 0),
                         std::min(depth.end() - first, layout.block),
                         [&](int64_t, int, FloatVector centred) HWY_ATTR {
                           hn::StoreU(hn::Mul(centred, columns.scale()), d, to);
                           to += stride;
                         });
    block += layout.block_bytes();
  }
}

void DecodeNibblePanels(const NibbleMatrix& b, Extent depth, Extent columns, int64_t width,
                        float* panels) {
  const auto decode = b.layout().planes == 1 ? DecodeVector<1> : DecodeVector<2>;
  for (int64_t j = 0; j < columns.size; j += kFloatLanes) {
    decode(b, depth, columns.begin + j, width, panels + j / width * width * depth.size + j % width);
  }
}

template <int kPlanes>
void SumPanel(const float* a, const NibbleLayout& layout, const std::byte* block, float* sums) {
  std::fill_n(sums, kWidth, 0.0f);
  for (int64_t first = 0; first < layout.k; first += layout.block, block += layout.block_bytes()) {
    for (int64_t j = 0; j < kWidth; j += kFloatLanes) {
      const BlockColumns<kPlanes> columns(layout, block, j);
      // Four sums hide the latency of a multiply-add.
      FloatVector parts[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
      columns.ForEachDepth(0, std::min(layout.k - first, layout.block),
                           [&](int64_t p, int place, FloatVector centred) HWY_ATTR {
                             FloatVector& part = parts[place % 4];
                             part = hn::MulAdd(hn::Set(d, a[first + p]), centred, part);
                           });
      const FloatVector sum = hn::Add(hn::Add(parts[0], parts[1]), hn::Add(parts[2], parts[3]));
      hn::StoreU(hn::MulAdd(sum, columns.scale(), hn::LoadU(d, sums + j)), d, sums + j);
    }
  }
}

void SumFloatRowImpl(const float* a, const NibbleMatrix& b, Extent panels, float* sums) {
  const auto sum = b.layout().planes == 1 ? SumPanel<1> : SumPanel<2>;
  for (int64_t i = 0; i < panels.size; ++i) {
    sum(a, b.layout(), b.panel(panels.begin + i), sums + i * kWidth);
  }
}

}  // namespace
}  // namespace lampo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lampo::cpu {

HWY_EXPORT(DecodeNibblePanels);
HWY_EXPORT(SumFloatRowImpl);

void DecodePanels(const NibbleMatrix& b, Extent depth, Extent columns, int64_t width,
                  float* panels) {
  HWY_DYNAMIC_DISPATCH(DecodeNibblePanels)(b, depth, columns, width, panels);
}

void SumFloatRow(const float* a, const NibbleMatrix& b, Extent panels, float* sums) {
  HWY_DYNAMIC_DISPATCH(SumFloatRowImpl)(a, b, panels, sums);
}

}  // namespace lampo::cpu
#endif
