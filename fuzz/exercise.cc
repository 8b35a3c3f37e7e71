#include "fuzz/exercise.h"

#include <algorithm>
#include <utility>

#include "fuzz/harness.h"
#include "lampo/base/error.h"
#include "lampo/check/verdict.h"
#include "lampo/runtime/session.h"
#include "lampo/tensor/convert.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo::fuzz {
namespace {

constexpr int64_t kMostMadeUpElements = 1 << 20;

Feeds TakeFeeds(GraphProto& graph) {
  Feeds feeds;
  for (const ValueInfoProto& input : graph.input) {
    const auto named = [&](const TensorProto& tensor) { return *tensor.name == *input.name; };
    const auto found = std::find_if(graph.initializer.begin(), graph.initializer.end(), named);
    if (found == graph.initializer.end()) continue;
    if (Accepts([&] { feeds.emplace_back(*input.name, TensorFromProto(*found).Clone()); })) {
      graph.initializer.erase(found);
    }
  }
  return feeds;
}

// Ones are valid as tokens, masks, lengths and divisors alike.
Tensor Ones(DataType dtype, const Shape& shape) {
  if (ElementCount(shape) > kMostMadeUpElements) Fail("the input is too large to make up");
  Tensor ones(dtype, shape);
  const Tensor one = dtype == kString   ? Tensor::Scalar<std::string>("1")
                     : IsComplex(dtype) ? Tensor::Zeros(dtype, {})
                                        : Convert(Tensor::Scalar(1), dtype);
  FillElements(dtype, one.bytes(), ones.mutable_bytes(), ones.size());
  return ones;
}

Value MadeUp(ValueType type, const Shape& shape) {
  if (type.is_tensor()) return Ones(type.dtype, shape);
  if (type.is_map()) {
    return Value::Map(Ones(type.form == ValueForm::kInt64Map ? kInt64 : kString, {1}),
                      Ones(type.dtype, {1}));
  }
  const Value item = MadeUp(type.item(), shape);
  return Value::Container(type, std::vector<Value>(type.is_optional() ? 1 : 3, item));
}

Feeds WithMadeUpInputs(const Session& session, Feeds feeds) {
  for (const ValueInfo& input : session.inputs()) {
    const auto named = [&](const auto& feed) { return feed.first == input.name; };
    if (std::any_of(feeds.begin(), feeds.end(), named)) continue;
    Shape shape;
    for (const SymDim& dim : input.info.shape.value_or(SymShape{2})) {
      shape.push_back(dim.is_constant() ? dim.constant() : 2);
    }
    feeds.emplace_back(input.name, MadeUp(input.info.type, shape));
  }
  return feeds;
}

Outcome OpenAndRun(const ModelProto& model, const Feeds& feeds, const ExerciseLimits& limits,
                   bool reference) {
  Outcome outcome = Outcome::kNotOpened;
  try {
    const Session session(model, {.intra_op_num_threads = 1,
                                  .reference = reference,
                                  .memory_limit = limits.memory_limit,
                                  .seed = 1});
    outcome = Outcome::kRunRefused;
    RunOptions options;
    options.timeout = std::chrono::duration<double>(limits.seconds_per_run);
    session.Run(WithMadeUpInputs(session, feeds), {}, options);
    return Outcome::kRan;
  } catch (const Error& error) {
    Require(error.kind() != ErrorKind::kInternal, error.what());
    return error.kind() == ErrorKind::kCancelled ? Outcome::kTimedOut : outcome;
  }
}

}  // namespace

Outcome Exercise(ModelProto model, const ExerciseLimits& limits) {
  const Feeds feeds = TakeFeeds(model.graph.Mutable());
  Accepts([&] { JudgeModel(model); });
  // What the plain path cannot open has a fault in its structure, which both paths read alike.
  const Outcome plain = OpenAndRun(model, feeds, limits, /*reference=*/true);
  return plain == Outcome::kNotOpened ? plain
                                      : OpenAndRun(model, feeds, limits, /*reference=*/false);
}

}  // namespace lampo::fuzz
