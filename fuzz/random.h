// Seeded choices, and the numbers at which code tends to break.
#pragma once

#include <cstdint>
#include <iterator>
#include <limits>
#include <random>

namespace lampo::fuzz {

/// Draws the same on every platform, so that a seed names a mutation.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  /// In [0, count), for a positive count.
  int64_t Below(uint64_t count) { return static_cast<int64_t>(engine_() % count); }
  bool OneIn(int count) { return Below(count) == 0; }

  /// An item of a list that is not empty.
  template <typename List>
  auto& Among(List& list) {
    return list[Below(std::size(list))];
  }

  /// Mostly small or close to `old`, since that gets past more checks.
  int64_t Integer(int64_t old) {
    static constexpr int kBits[] = {4,  5,  6,  7,  8,  10, 15, 16, 20, 24,
                                    30, 31, 31, 32, 40, 61, 62, 63, 63};
    uint64_t number = old;
    switch (Below(8)) {
      case 0:
        return 0;
      case 1:
      case 2:
        return Below(12) - 3;
      case 3:
        return static_cast<int64_t>(number + Below(5) - 2);
      case 4:
        return static_cast<int64_t>(OneIn(2) ? number * 2 : -number);
      default:
        number = uint64_t{1} << Among(kBits);
        number += Below(3) - 1;
        return static_cast<int64_t>(OneIn(4) ? -number : number);
    }
  }

  double Real(double old) {
    using Limits = std::numeric_limits<float>;
    static constexpr double kEdges[] = {0,
                                        1,
                                        0.5,
                                        2,
                                        1e-3,
                                        1e-20,
                                        1e-44,
                                        1e3,
                                        1e6,
                                        0x1p31,
                                        0x1p32,
                                        0x1p63,
                                        Limits::max(),
                                        1e300,
                                        Limits::infinity(),
                                        Limits::quiet_NaN()};
    const double number = OneIn(4) ? old * 1.5 : Among(kEdges);
    return OneIn(3) ? -number : number;
  }

  /// A size for an axis that must be filled with data.
  int64_t Size() {
    static constexpr int kSizes[] = {0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 9, 16, 17, 33, 65, 129};
    return Among(kSizes);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace lampo::fuzz
