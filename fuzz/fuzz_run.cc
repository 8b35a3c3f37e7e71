// Loads, checks, infers and runs models, which are mutated as messages rather than as bytes.
#include <cstring>

#include "fuzz/exercise.h"
#include "fuzz/harness.h"
#include "fuzz/model_mutator.h"
#include "lampo/builtins/builtins.h"
#include "lampo/proto/wire.h"

using namespace lampo;

namespace {

// Small, so that what the limit admits is also quick under the sanitizers.
constexpr fuzz::ExerciseLimits kLimits = {.memory_limit = 1 << 20, .seconds_per_run = 1};

ModelProto ModelIn(const uint8_t* data, size_t size) {
  ModelProto model;
  fuzz::Accepts(
      [&] { MergeMessage(ModelProto::kType, Bytes::Copy(fuzz::AsText(data, size)), model); });
  return model;
}

// Returns 0, which libFuzzer takes for no mutation, if the model does not fit.
size_t Store(const ModelProto& model, uint8_t* data, size_t max_size) {
  std::string written;
  if (!fuzz::Accepts([&] { written = SerializeMessage(model); }) || written.size() > max_size) {
    return 0;
  }
  std::memcpy(data, written.data(), written.size());
  return written.size();
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  RegisterBuiltins();
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  ModelProto model = ModelIn(data, size);
  fuzz::Random random(seed);
  fuzz::MutateModel(model, random);
  return Store(model, data, max_size);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size,
                                            const uint8_t* second, size_t second_size,
                                            uint8_t* data, size_t max_size, unsigned seed) {
  ModelProto model = ModelIn(first, first_size);
  fuzz::Random random(seed);
  // libFuzzer crosses over half of the time, and a chain of two cases mostly fails on its shapes.
  if (random.OneIn(8)) {
    fuzz::Append(model, ModelIn(second, second_size), random);
  } else {
    fuzz::MutateModel(model, random);
  }
  return Store(model, data, max_size);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::Exercise(ModelIn(data, size), kLimits);
  return 0;
}
