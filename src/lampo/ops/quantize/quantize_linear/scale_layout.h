// Which scale and zero point belong to each element of a quantised tensor.
#pragma once

#include <algorithm>
#include <cstdint>

#include "lampo/base/checked.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"

namespace lampo::ops::quantize_linear {

class ScaleLayout {
 public:
  /// For inputs that have passed the shape function.
  ScaleLayout(const Tensor& x, const Tensor& scale, const QuantizeAttrs& attrs) : inner_(x.size()) {
    if (scale.size() == 1) return;
    const int axis = NormalizeAxis(attrs.axis, x.rank());
    length_ = x.dim(axis);
    inner_ = ElementCount(x.shape(), axis + 1, x.rank());
    block_ = attrs.block_size;
  }

  bool is_uniform() const { return length_ == 1 && block_ == 0; }

  /// Writes the parameters of `count` elements from `first` on; `all` is shaped like the scale.
  template <typename T, typename Out>
  void Gather(const T* all, int64_t first, int64_t count, Out* out) const {
    const int64_t blocks = block_ > 0 ? DivideRoundUp(length_, block_) : 0;
    for (int64_t done = 0, run = 0; done < count; done += run) {
      const int64_t inner = (first + done) % inner_;
      const int64_t along = (first + done) / inner_ % length_;
      const T* from = all + along;
      run = inner_ > 1 ? inner_ - inner : length_ - along;
      if (block_ > 0) {
        const int64_t outer = (first + done) / inner_ / length_;
        from = all + (outer * blocks + along / block_) * inner_ + inner;
        if (inner_ == 1) run = std::min(run, block_ - along % block_);
      }
      run = std::min(run, count - done);
      // Neighbours share a parameter along the axis of a block, and across any other axis.
      if ((block_ > 0) == (inner_ == 1)) {
        std::fill_n(out + done, run, *from);
      } else {
        std::copy_n(from, run, out + done);
      }
    }
  }

 private:
  int64_t length_ = 1;  // of the axis
  int64_t inner_;       // the elements after it
  int64_t block_ = 0;
};

}  // namespace lampo::ops::quantize_linear
