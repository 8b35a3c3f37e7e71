#include "lampo/cpu/coded_weight.h"

#include <algorithm>

#include "lampo/base/checked.h"

namespace lampo::cpu {

void DecodePanels(const CodedWeight& weight, Extent depth, Extent columns, int64_t width,
                  float* panels) {
  const CodeMatrix codes = weight.codes;
  for (int64_t j = 0; j < RoundUp(columns.size, width); ++j) {
    float* to = panels + j / width * width * depth.size + j % width;
    if (j >= columns.size) {
      for (int64_t p = 0; p < depth.size; ++p) to[p * width] = 0;
      continue;
    }
    const int64_t column = columns.begin + j;
    for (int64_t p = depth.begin; p < depth.end();) {
      const bool listed = weight.groups != nullptr;
      const int64_t group = listed ? weight.groups[p] : p / weight.block;
      const int64_t end = listed ? p + 1 : std::min((group + 1) * weight.block, depth.end());
      const float zero = weight.ZeroPoint(group, column);
      const float scale = weight.scales.At(group, column);
      for (; p < end; ++p, to += width) {
        *to = (static_cast<float>(codes.At(p, column)) - zero) * scale;
      }
    }
  }
}

}  // namespace lampo::cpu
