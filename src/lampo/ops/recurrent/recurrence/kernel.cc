// Each direction multiplies all its inputs by W at once, and then takes the whole batch through the
// steps. A sequence sits out the steps past its end, so going backwards it simply starts late.
#include "lampo/op/kernel.h"

#include <algorithm>
#include <array>
#include <utility>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/cpu/grain.h"
#include "lampo/cpu/matrix_task.h"
#include "lampo/cpu/placed_store.h"
#include "lampo/cpu/row_product.h"
#include "lampo/cpu/scratch.h"
#include "lampo/op/narrow_weights.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/product/product.h"
#include "lampo/ops/recurrent/recurrence/cell.h"
#include "lampo/ops/recurrent/recurrence/scratch.h"
#include "lampo/ops/recurrent/recurrence/sweep.h"
#include "lampo/tensor/dispatch.h"

namespace lampo::ops::recurrence {
namespace {

// An element of a gate costs about as much as this many elements of a streaming pass.
constexpr int64_t kGateCost = 4;

// A thread can take its own sequences through all the steps, and never wait for the others. It then
// reads all of R, which pays if R fits its level-2 cache or if it has rows enough to hide the
// reads.
constexpr int64_t kCachedWeightBytes = 256 << 10;
constexpr int64_t kRowsToHideReads = 12;

// Some sequences, and the threads and scratch memory that they have.
struct Share {
  cpu::Extent items;
  ThreadPool& pool;
  std::byte* scratch;
};

// One direction's packed weights. Those that are not packed have no value.
struct PackedWeights {
  std::optional<cpu::PackedMatrix> input;
  std::optional<cpu::PackedMatrix> state;
  std::optional<cpu::PackedMatrix> candidate;  // the rest of R, if it waits for the reset gate
};

bool CandidateWaits(const RecurrenceAttrs& attrs) {
  return attrs.cell == RecurrenceAttrs::Cell::kGru && !attrs.linear_before_reset;
}

// Packs the transpose of `count` rows of one direction of W or R.
cpu::PackedMatrix PackRows(const Tensor& weights, int direction, int64_t first, int64_t count,
                           ThreadPool& pool, WeightStore& store) {
  const cpu::PackSource all{weights.bytes(), 1, weights.dim(2),
                            PackableFormat(weights.dtype()).value()};
  return {weights.dim(2), count, all.At(0, direction * weights.dim(1) + first), pool, store};
}

void PackStateWeights(const RecurrenceAttrs& attrs, const Tensor& r, int direction,
                      ThreadPool& pool, WeightStore& store, PackedWeights& packed) {
  const int64_t late = CandidateWaits(attrs) ? r.dim(1) / attrs.gates() : 0;
  const int64_t early = r.dim(1) - late;
  packed.state = PackRows(r, direction, 0, early, pool, store);
  if (late > 0) packed.candidate = PackRows(r, direction, early, late, pool, store);
}

// One run of a node.
template <typename T>
class Sweep {
 public:
  explicit Sweep(RuntimeContext& rt, const GateProducts* products = nullptr)
      : rt_(rt),
        products_(products),
        attrs_(rt.Attrs<RecurrenceAttrs>()),
        batch_first_(attrs_.layout == 1),
        steps_(rt.Input(kX).dim(batch_first_ ? 1 : 0)),
        batch_(rt.Input(kX).dim(batch_first_ ? 0 : 1)),
        size_(rt.Input(kR).dim(products != nullptr ? 1 : 2)),
        width_(size_ * attrs_.gates()),
        lengths_(rt.HasInput(kLengths) ? rt.Input(kLengths).Data<int32_t>() : nullptr),
        from_input_(rt.Scratch<T>(steps_ * batch_ * width_)),
        gates_(rt.Scratch<T>(batch_ * width_)),
        hidden_(rt.Scratch<T>(batch_ * size_)),
        cell_(rt.Scratch<T>(batch_ * size_)),
        total_bias_(rt.Scratch<T>(width_)),
        product_scratch_(
            rt.Scratch<std::byte>(products != nullptr ? 0 : kProductScratch * rt.pool().size())) {
    for (int64_t item = 0; item < batch_; ++item) {
      if (Length(item) < 0 || Length(item) > steps_) {
        Fail("sequence_lens[{}] is {}, but must be from 0 to {}", item, Length(item), steps_);
      }
      longest_ = std::max(longest_, Length(item));
    }
  }

  void Run(int direction, const GateFunctions& functions, const PackedWeights& packed) {
    direction_ = direction;
    const Cell<T> cell = MakeCell(functions);
    LoadState(kInitialHidden, hidden_);
    LoadState(kInitialCell, cell_);
    const Share all{{0, batch_}, rt_.pool(), product_scratch_};
    WeighInputs(all, packed);
    const bool backwards =
        direction == 1 || attrs_.direction == RecurrenceAttrs::Direction::kReverse;
    const auto sweep = [&](const Share& share) {
      for (int64_t i = 0; i < steps_; ++i)
        Step(share, backwards ? steps_ - 1 - i : i, cell, packed);
    };
    if (SplitsBatch()) {
      const cpu::EvenParts parts(batch_, rt_.pool().size());
      rt_.pool().ParallelFor(parts.count(), [&](int64_t part, int worker) {
        sweep({parts[part], ThreadPool::Serial(), product_scratch_ + worker * kProductScratch});
      });
    } else {
      sweep(all);
    }
    StoreState(hidden_, kFinalHidden);
    StoreState(cell_, kFinalCell);
  }

 private:
  static constexpr int64_t kProductScratch = std::is_same_v<T, float> ? cpu::kGemmScratch : 0;

  bool SplitsBatch() const {
    if (products_ != nullptr) return false;
    const int threads = rt_.pool().size();
    const bool cached = rt_.Input(kR).byte_size() / attrs_.directions() <= kCachedWeightBytes;
    return threads > 1 && batch_ / threads >= (cached ? 1 : kRowsToHideReads);
  }

  int64_t Length(int64_t item) const { return lengths_ != nullptr ? lengths_[item] : steps_; }

  int64_t StateOffset(int64_t item) const {
    return (batch_first_ ? item * attrs_.directions() + direction_ : direction_ * batch_ + item) *
           size_;
  }

  Cell<T> MakeCell(const GateFunctions& functions) const {
    Cell<T> cell{.attrs = attrs_, .functions = functions, .size = size_};
    if (rt_.HasInput(kBias)) {
      const T* input_bias = rt_.Input(kBias).Data<T>() + 2 * width_ * direction_;
      const T* state_bias = input_bias + width_;
      const int64_t merged = attrs_.linear_before_reset ? width_ - size_ : width_;
      std::copy_n(input_bias, width_, total_bias_);
      for (int64_t i = 0; i < merged; ++i) total_bias_[i] += state_bias[i];
      if (merged < width_) cell.candidate_bias = state_bias + merged;
    }
    if (rt_.HasInput(kPeepholes)) {
      cell.peepholes = rt_.Input(kPeepholes).Data<T>() + 3 * size_ * direction_;
    }
    return cell;
  }

  // An empty sequence starts, and so ends, with zeros.
  void LoadState(int input, T* state) const {
    for (int64_t item = 0; item < batch_; ++item, state += size_) {
      if (rt_.HasInput(input) && Length(item) > 0) {
        std::copy_n(rt_.Input(input).Data<T>() + StateOffset(item), size_, state);
      } else {
        std::fill_n(state, size_, T{0});
      }
    }
  }

  void StoreState(const T* state, int output) const {
    if (!rt_.HasOutput(output)) return;
    for (int64_t item = 0; item < batch_; ++item, state += size_) {
      std::copy_n(state, size_, rt_.Output(output).MutableData<T>() + StateOffset(item));
    }
  }

  // The product of `rows` vectors with some rows of W or R, which gives those columns of `sums`.
  Product ProductWith(const T* vectors, int64_t rows, int input, cpu::Extent columns,
                      const std::optional<cpu::PackedMatrix>& packed, T* sums) const {
    const Tensor& weights = rt_.Input(input);
    const int64_t depth = weights.dim(2);
    const T* plain =
        packed ? nullptr : weights.Data<T>() + (direction_ * width_ + columns.begin) * depth;
    return {.dtype = kDataTypeOf<T>,
            .m = rows,
            .n = columns.size,
            .k = depth,
            .a = {vectors, depth},
            .b = {plain, 1, depth},
            .c = sums + columns.begin,
            .c_stride = width_,
            .packed_b = packed ? &*packed : nullptr};
  }

  void WeighInputs(const Share& all, const PackedWeights& packed) const {
    const T* bias = rt_.HasInput(kBias) ? total_bias_ : nullptr;
    if constexpr (std::is_same_v<T, float>) {
      if (products_ != nullptr) return products_->WeighInputs(direction_, bias, from_input_);
    }
    Product product = ProductWith(rt_.Input(kX).Data<T>(), steps_ * batch_, kW, {0, width_},
                                  packed.input, from_input_);
    if constexpr (std::is_same_v<T, float>) product.stage.bias = std::exchange(bias, nullptr);
    Multiply(product, all.pool, all.scratch);
    for (int64_t row = 0; bias != nullptr && row < product.m; ++row) {
      for (int64_t i = 0; i < width_; ++i) from_input_[row * width_ + i] += bias[i];
    }
  }

  void WeighStates(const Share& share, int64_t step, const T* states, cpu::Extent columns,
                   const std::optional<cpu::PackedMatrix>& packed) const {
    if constexpr (std::is_same_v<T, float>) {
      if (products_ != nullptr) return products_->WeighStates(direction_, states, gates_);
      if (batch_ == 1 && packed) {
        return cpu::MultiplyRow(states, *packed, /*backwards=*/step % 2 == 1,
                                gates_ + columns.begin, share.pool);
      }
    }
    const int64_t first = share.items.begin;
    Multiply(ProductWith(states + first * size_, share.items.size, kR, columns, packed,
                         gates_ + first * width_),
             share.pool, share.scratch);
  }

  CellRow<T> Row(int64_t step, int64_t item) const {
    const int64_t position = batch_first_ ? item * steps_ + step : step * batch_ + item;
    return {from_input_ + position * width_, gates_ + item * width_, hidden_ + item * size_,
            cell_ + item * size_};
  }

  void ForEachSequence(const Share& share, FunctionRef<void(int64_t item)> body) const {
    const auto run = [&](int64_t begin, int64_t end, int) {
      for (int64_t i = begin; i < end; ++i) body(share.items.begin + i);
    };
    if (share.pool.size() == 1 || share.items.size == 1) return run(0, share.items.size, 0);
    share.pool.ParallelRanges(share.items.size, cpu::GrainFor(width_ * kGateCost), run);
  }

  void Step(const Share& share, int64_t step, const Cell<T>& cell,
            const PackedWeights& packed) const {
    if (step < longest_) {
      const int64_t early = CandidateWaits(attrs_) ? width_ - size_ : width_;
      WeighStates(share, step, hidden_, {0, early}, packed.state);
      if (early < width_) {
        ForEachSequence(share, [&](int64_t item) {
          if (step < Length(item)) cell.Reset(Row(step, item));
        });
        WeighStates(share, step, cell_, {early, size_}, packed.candidate);
      }
    }
    T* const y = rt_.HasOutput(kY) ? rt_.Output(kY).MutableData<T>() : nullptr;
    ForEachSequence(share, [&](int64_t item) {
      const bool active = step < Length(item);
      if (active) cell.Advance(Row(step, item));
      if (y == nullptr) return;
      const int64_t directions = attrs_.directions();
      T* to = y + size_ * (batch_first_ ? (item * steps_ + step) * directions + direction_
                                        : (step * directions + direction_) * batch_ + item);
      if (active) {
        std::copy_n(hidden_ + item * size_, size_, to);
      } else {
        std::fill_n(to, size_, T{0});
      }
    });
  }

  RuntimeContext& rt_;
  const GateProducts* products_;  // optional
  const RecurrenceAttrs& attrs_;
  bool batch_first_;
  int64_t steps_;
  int64_t batch_;
  int64_t size_;   // of a state
  int64_t width_;  // of all gates
  const int32_t* lengths_;
  T* from_input_;
  T* gates_;
  T* hidden_;
  T* cell_;
  T* total_bias_;
  std::byte* product_scratch_;
  int64_t longest_ = 0;
  int direction_ = 0;
};

class Recurrence final : public KernelBase, public TakesNarrowWeights {
 public:
  static constexpr bool ComputesInFloat32() { return true; }
  bool TakesNarrow(int input) const override { return input == kW || input == kR; }

  explicit Recurrence(const Operation& op)
      : functions_(ParseGateFunctions(op.Attrs<RecurrenceAttrs>())) {}

  void Prepare(PrepareContext& ctx) override {
    const auto& attrs = ctx.Attrs<RecurrenceAttrs>();
    for (const int input : {kW, kR}) {
      const Tensor* weights = ctx.Constant(input);
      if (weights == nullptr || !PackableFormat(weights->dtype()) || weights->rank() != 3 ||
          weights->dim(0) != attrs.directions() || weights->size() == 0) {
        continue;
      }
      for (int d = 0; d < attrs.directions(); ++d) {
        if (input == kW) {
          packed_[d].input = PackRows(*weights, d, 0, weights->dim(1), ctx.pool(), ctx.store());
        } else {
          PackStateWeights(attrs, *weights, d, ctx.pool(), ctx.store(), packed_[d]);
        }
      }
      ctx.Release(input);
    }
  }

  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<RecurrenceAttrs>();
    const Tensor& r = rt.Input(kR);
    // Every step reads R, so it is worth packing even for one run.
    Buffer memory;
    if (r.dtype() == kFloat32 && !packed_[0].state) {
      memory.size = r.dim(2) * (r.dim(1) + kPackingSlack) * int64_t{sizeof(float)};
      memory.data = rt.Scratch<std::byte>(memory.size);
    }
    Dispatch<float, double>(r.dtype(), [&]<typename T>() {
      Sweep<T> sweep(rt);
      for (int d = 0; d < attrs.directions(); ++d) {
        PackedWeights packed = packed_[d];
        cpu::PlacedStore store(memory);
        if (memory.data != nullptr) PackStateWeights(attrs, r, d, rt.pool(), store, packed);
        sweep.Run(d, functions_[d], packed);
      }
    });
  }

 private:
  std::array<GateFunctions, 2> functions_;
  std::array<PackedWeights, 2> packed_;
};

}  // namespace

void SweepWith(const GateProducts& products, const std::array<GateFunctions, 2>& functions,
               RuntimeContext& rt) {
  Sweep<float> sweep(rt, &products);
  for (int d = 0; d < rt.Attrs<RecurrenceAttrs>().directions(); ++d) sweep.Run(d, functions[d], {});
}

void AddKernels(Registrar& registrar) {
  for (const std::string_view name : {"RNN", "GRU", "LSTM"}) registrar.Kernel<Recurrence>(name);
}

}  // namespace lampo::ops::recurrence
