// The models of the concurrency tests. Their operators are listed in operators.txt.
#pragma once

#include <cstdint>
#include <vector>

#include "tests/support/models.h"

namespace lampo {

inline constexpr int64_t kWidth = 64;

inline Tensor Filled(int64_t rows, float value) {
  return Floats(std::vector<float>(rows * kWidth, value)).Reshaped({rows, kWidth});
}

/// With w all ones and x all v, p is all 64v, and a, b and y are 1, 2 and 3 times v more.
inline ModelProto ProductModel() {
  return ModelOf({MakeNode("MatMul", {"x", "w"}, {"p"}), MakeNode("Add", {"p", "x"}, {"a"}),
                  MakeNode("Add", {"a", "x"}, {"b"}), MakeNode("Add", {"b", "x"}, {"y"})},
                 {FloatInput("x", {"n", kWidth})}, {"y"}, {TensorToProto(Filled(kWidth, 1), "w")});
}

/// Whether a run of ProductModel gives the value with this index among p, a, b and y.
inline bool RunsRight(const Session& session, int64_t rows, int value, int index = 3,
                      const RunOptions& options = {}) {
  const char* const names[] = {"p", "a", "b", "y"};
  const Feeds feeds = {{"x", Filled(rows, static_cast<float>(value))}};
  return ToVector<float>(session.Run(feeds, {names[index]}, options)[0].tensor()) ==
         std::vector<float>(rows * kWidth, static_cast<float>(value * (kWidth + index)));
}

/// Passes x through a body with no nodes, `turns` times.
inline ModelProto EmptyLoopModel() {
  RegisterBuiltins();
  return ParseModel(R"(
      <ir_version: 10, opset_import: ["": 21]>
      g (int64 turns, float[1] x) => (float[1] y) {
        y = Loop(turns, "", x) <body = b (int64 i, bool go, float[1] v) => (bool go, float[1] v) {}>
      })");
}

inline Feeds LoopFeeds(int64_t turns) {
  return {{"turns", Tensor::From({}, std::vector<int64_t>{turns})}, {"x", Floats({7})}};
}

}  // namespace lampo
