// Counts what a run allocates, through this program's own operator new.

#include <atomic>
#include <cstdlib>
#include <new>

#include "lampo/base/memory_meter.h"
#include "tests/support/errors.h"
#include "tests/support/models.h"

namespace {
std::atomic<int64_t> allocations_so_far = 0;
}  // namespace

// Each Buffer has an owner that comes from here too.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations_so_far;
  return std::malloc(size + (size == 0 ? 1 : 0));
}
void* operator new(size_t size) {
  if (void* block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }

namespace lampo {
namespace {

Session SessionWithLayers(int layers) {
  Repeated<NodeProto> nodes;
  std::string value = "x";
  for (int layer = 0; layer < layers; ++layer) {
    const std::string name = std::to_string(layer);
    nodes.Add() = MakeNode("MatMul", {value, "w"}, {"m" + name});
    nodes.Add() = MakeNode("Softmax", {"m" + name}, {"s" + name});
    nodes.Add() = MakeNode("Transpose", {"s" + name}, {"t" + name});
    nodes.Add() = MakeNode("Reshape", {"t" + name, "rows"}, {"r" + name});
    nodes.Add() = MakeNode("Add", {"r" + name, value}, {"a" + name});
    value = "a" + name;
  }
  return Session(ModelOf(
      nodes, {FloatInput("x", {"n", 32})}, {value},
      {TensorToProto(Tensor::Zeros(kFloat32, {32, 32}), "w"), IntsWeight("rows", {-1, 32})}));
}

int64_t AllocationsOfRun(const Session& session, int64_t rows) {
  const Feeds feeds = {{"x", Tensor::Zeros(kFloat32, {rows, 32})}};
  // No buffer but the output has room under this.
  const int64_t output_bytes = feeds[0].second.tensor().byte_size();
  const MemoryMeter::Scope scope(std::make_shared<MemoryMeter>(output_bytes, /*held=*/0));
  const int64_t before = allocations_so_far;
  session.Run(feeds);
  return allocations_so_far - before;
}

TEST(Allocation, AWarmedUpRunAllocatesOnlyItsOutputs) {
  const Session session = SessionWithLayers(20);
  EXPECT_THAT(ErrorOf([&] { AllocationsOfRun(session, 64); }), HasSubstr("memory_limit"));
  session.Run({{"x", Tensor::Zeros(kFloat32, {64, 32})}});
  // The list of inputs, the list of outputs and the owner of the output.
  EXPECT_EQ(AllocationsOfRun(session, 64), 3);
  EXPECT_EQ(AllocationsOfRun(session, 50), 3);
}

// Its attention is either spelled out, as exporters write it, or one operator.
Session DecoderSession(bool spelled_out) {
  const std::string attention = spelled_out ? R"(
      present_key = Concat<axis = 2>(past_key, heads)
      present_value = Concat<axis = 2>(past_value, values)
      keys = Transpose<perm = [0, 1, 3, 2]>(present_key)
      scores = MatMul(heads, keys)
      seen = Cast<to = 1>(attention_mask)
      addends = Log(seen)
      masked = Add(scores, addends)
      weights = Softmax(masked)
      y = MatMul(weights, present_value))"
                                            : R"(
      y, present_key, present_value = Attention(heads, heads, values, "", past_key, past_value))";
  RegisterBuiltins();
  return Session(ParseModel(R"(
      <ir_version: 10, opset_import: ["" : 23]>
      decoder (int64[batch, new] input_ids, int64[batch, all] attention_mask,
               float[batch, 2, past, 2] past_key, float[batch, 2, past, 2] past_value)
          => (float[batch, new, 4] logits, float[batch, 2, all, 2] present_key,
              float[batch, 2, all, 2] present_value)
          <float[4, 2, 2] table = {1, 0, 2, 1, 0, 3, 1, 1, 2, 0, 0, 1, 1, 2, 3, 0},
           int64[3] flat = {0, 0, 4}> {
        rows = Gather(table, input_ids)
        heads = Transpose<perm = [0, 2, 1, 3]>(rows)
        values = Sin(heads))" +
                            attention +
                            R"(
        back = Transpose<perm = [0, 2, 1, 3]>(y)
        logits = Reshape(back, flat)
      })"),
                 {.intra_op_num_threads = 1});
}

TEST(Allocation, ATokenAfterThePromptAllocatesNothing) {
  constexpr int kTokens = 3000;
  for (const bool spelled_out : {true, false}) {
    for (const bool samples : {true, false}) {
      const Session session = DecoderSession(spelled_out);
      Generator generator(session, std::vector<int64_t>{1, 2, 3},
                          {.max_new_tokens = kTokens + 1, .top_p = samples ? 0.9 : 1});
      generator.Next();
      const int64_t before = allocations_so_far;
      int count = 0;
      while (generator.Next()) ++count;
      EXPECT_EQ(allocations_so_far - before, 0) << spelled_out << samples;
      EXPECT_EQ(count, kTokens);
    }
  }
}

}  // namespace
}  // namespace lampo
