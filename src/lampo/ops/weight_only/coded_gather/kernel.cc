#include "lampo/op/kernel.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "lampo/base/checked.h"
#include "lampo/base/weight_store.h"
#include "lampo/cpu/grain.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/weight_only/coded_gather/attrs.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::coded_gather {
namespace {

// Codes that follow one another from the lowest bits of each byte up.
struct CodeRun {
  const std::byte* bytes = nullptr;
  int64_t bits = 8;

  unsigned operator[](int64_t index) const {
    const auto bit = static_cast<uint64_t>(index * bits);
    return static_cast<unsigned>(bytes[bit / 8] >> (bit % 8)) & ((1U << bits) - 1);
  }
};

// The table as lines along its last axis, each of which is dequantised in one go. If that axis is
// the gathered one, a line is one code.
class Table {
 public:
  Table(const RuntimeContext& rt, const Buffer& packed, const float* values)
      : attrs_(rt.Attrs<CodedGatherAttrs>()),
        scales_(rt.Input(kScales)),
        values_(values),
        shape_(rt.Input(kData).shape()),
        scale_shape_(scales_.shape()),
        axis_(NormalizeAxis(attrs_.gather_axis, scales_.rank())),
        blocked_(NormalizeAxis(attrs_.quantize_axis, scales_.rank())),
        block_(attrs_.block_size > 0 ? attrs_.block_size : shape_[blocked_]) {
    const Tensor& data = rt.Input(kData);
    const int64_t per_element = attrs_.CodesPerElement(data.dtype());
    shape_.back() *= per_element;
    if (axis_ == data.rank() - 1) {
      shape_.push_back(1);
      scale_shape_.push_back(1);
    }
    codes_ = packed.data != nullptr ? CodeRun{packed.data, ElementBits(data.dtype())}
                                    : CodeRun{data.bytes(), 8 / per_element};
    if (rt.HasInput(kZeroPoints)) zeros_ = {rt.Input(kZeroPoints).bytes(), 8 / per_element};
    zeros_in_line_ = RoundUp(scale_shape_.back(), per_element);
    if (!attrs_.standard && data.dtype() == kUint8) zero_ = values[1 << (attrs_.bits - 1)];
  }

  int axis() const { return axis_; }
  int64_t slices() const { return shape_[axis_]; }
  int64_t lines_in_slice() const { return ElementCount(shape_, axis_ + 1, shape_.size() - 1); }
  int64_t line_length() const { return shape_.back(); }

  void Dequantize(int64_t line, DataType type, std::byte* to) const {
    const auto last = static_cast<int>(shape_.size()) - 1;
    int64_t scale_line = 0;
    for (int64_t i = last - 1, rest = line, stride = 1; i >= 0; --i) {
      const int64_t position = rest % shape_[i];
      if (scale_shape_[i] > 1)
        scale_line += (i == blocked_ ? position / block_ : position) * stride;
      rest /= shape_[i];
      stride *= scale_shape_[i];
    }
    const int64_t length = line_length();
    const int64_t run = scale_shape_[last] == 1 ? length : blocked_ == last ? block_ : 1;
    std::array<float, 256> chunk;
    for (int64_t first = 0; first < length; first += std::ssize(chunk)) {
      const int64_t end = std::min(first + std::ssize(chunk), length);
      for (int64_t i = first, block = first / run; i < end; ++block) {
        const float scale = ScaleAt(scale_line * scale_shape_[last] + block);
        const float zero =
            zeros_.bytes != nullptr ? values_[zeros_[scale_line * zeros_in_line_ + block]] : zero_;
        for (const int64_t stop = std::min((block + 1) * run, end); i < stop; ++i) {
          chunk[i - first] = (values_[codes_[line * length + i]] - zero) * scale;
        }
      }
      ConvertElements(kFloat32, chunk.data(), type, to + first * ElementSize(type), end - first);
    }
  }

 private:
  float ScaleAt(int64_t index) const {
    if (scales_.dtype() != kFloat32) return ElementAs<float>(scales_, index);
    float scale = 0;
    std::memcpy(&scale, scales_.bytes() + index * sizeof(float), sizeof(float));
    return scale;
  }

  const CodedGatherAttrs& attrs_;
  const Tensor& scales_;
  const float* values_;  // of each code
  Shape shape_;          // in codes
  Shape scale_shape_;
  int axis_;
  int blocked_;
  int64_t block_;
  CodeRun codes_;
  CodeRun zeros_;
  int64_t zeros_in_line_ = 0;
  float zero_ = 0;
};

// A tensor spends a byte on each code, however narrow.
void PackCodes(const Tensor& data, ThreadPool& pool, std::byte* packed) {
  const int bits = ElementBits(data.dtype());
  const int64_t per_byte = 8 / bits;
  const auto mask = static_cast<std::byte>((1 << bits) - 1);
  pool.ParallelRanges(DivideRoundUp(data.size(), per_byte), cpu::kGrainElements,
                      [&](int64_t begin, int64_t end, int) {
                        const std::byte* from = data.bytes() + begin * per_byte;
                        const std::byte* const last = data.bytes() + data.size();
                        for (int64_t i = begin; i < end; ++i) {
                          std::byte byte{};
                          for (int shift = 0; shift < 8 && from < last; shift += bits) {
                            byte |= (*from++ & mask) << shift;
                          }
                          packed[i] = byte;
                        }
                      });
}

class CodedGather final : public KernelBase {
 public:
  // A table stays in its file, and the rows that no index names are never read.
  static constexpr uint32_t MisalignedInputs() { return 1U << kData | 1U << kScales; }

  void Prepare(PrepareContext& ctx) override {
    const Tensor* data = ctx.Constant(kData);
    if (data == nullptr || data->size() == 0 || ElementBits(data->dtype()) == 8) return;
    packed_ = ctx.store().Keep(DivideRoundUp(data->size(), 8 / ElementBits(data->dtype())),
                               [&](std::byte* block) { PackCodes(*data, ctx.pool(), block); });
    ctx.Release(kData);
  }

  void Run(RuntimeContext& rt) const override {
    const DataType type = rt.Input(kData).dtype();
    std::array<uint8_t, 256> codes;
    for (unsigned i = 0; i < codes.size(); ++i) codes[i] = i & ((1U << ElementBits(type)) - 1);
    std::array<float, 256> values;
    ConvertElements(type, codes.data(), kFloat32, values.data(), std::ssize(values));

    const Table table(rt, packed_, values.data());
    const Tensor& indices = rt.Input(kIndex);
    const bool standard = rt.Attrs<CodedGatherAttrs>().standard;
    Tensor& y = rt.Output(0);
    const int64_t inner = table.lines_in_slice();
    const int64_t line_bytes = table.line_length() * ElementSize(y.dtype());
    const auto gather = [&](int64_t begin, int64_t end, int) {
      for (int64_t line = begin; line < end; ++line) {
        std::byte* to = y.mutable_bytes() + line * line_bytes;
        const int64_t slice = line / inner;
        const auto index = ElementAs<int64_t>(indices, slice % indices.size());
        if (!standard && (index < -table.slices() || index >= table.slices())) {
          std::memset(to, 0, line_bytes);
          continue;
        }
        const int64_t source = slice / indices.size() * table.slices() +
                               NormalizeIndex(index, table.slices(), table.axis());
        table.Dequantize(source * inner + line % inner, y.dtype(), to);
      }
    };
    rt.pool().ParallelRanges(y.size() / table.line_length(), cpu::GrainFor(table.line_length()),
                             gather);
  }

 private:
  Buffer packed_;
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<CodedGather>("com.microsoft:GatherBlockQuantized");
  registrar.Kernel<CodedGather>("lampo:CodedGather");
}

}  // namespace lampo::ops::coded_gather
