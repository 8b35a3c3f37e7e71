#include "cli/output_file.h"

#include <sys/stat.h>

#include <unordered_set>
#include <utility>

#include "cli/array_file.h"
#include "cli/console.h"
#include "cli/csv_output.h"
#include "cli/interrupts.h"
#include "cli/value_as_json.h"
#include "cli/verb.h"
#include "lampo/base/atomic_file.h"
#include "lampo/base/error.h"
#include "lampo/proto/messages.h"
#include "lampo/proto/wire.h"
#include "lampo/tensor/npy.h"
#include "lampo/tensor/npz.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo::cli {
namespace {

// NumPy would cut a name at a NUL, and would guess at the encoding of one that is not UTF-8.
std::string NpzMemberName(const std::string& name) {
  return IsUtf8(name) && name.find('\0') == std::string::npos ? name : Harmless(name);
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), extension_(LowerCaseExtension(path_)) {
  if (extension_ != ".npz" && extension_ != ".npy" && extension_ != ".pb" &&
      extension_ != ".json" && extension_ != ".csv") {
    throw UsageError(
        Format("--output: {} must end in .npz, .npy, .pb, .json or .csv", Quote(path_)));
  }
  // The reader of a named pipe would take a trial for the whole output.
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode)) {
    const AtomicFile trial(path_);
  }
}

void OutputFile::RequireRoomFor(std::span<const ValueInfo> outputs) const {
  if (extension_ == ".json") return;
  if (extension_ == ".csv") {
    return WithContext([&] { return path_; }, [&] { RequireCsvTypes(outputs); });
  }
  for (const ValueInfo& output : outputs) {
    if (output.info.type.is_tensor()) continue;
    Fail("{}: a {} file holds only tensors, but output {} has the type \"{}\"; use .json", path_,
         extension_, Quote(output.name), output.info.type);
  }
  if (extension_ != ".npz" && outputs.size() != 1) {
    Fail("{}: a {} file holds one tensor, but the model has {} outputs; use .npz or .json", path_,
         extension_, outputs.size());
  }
}

void OutputFile::Write(std::span<const ValueInfo> outputs, std::span<const Value> values) const {
  // The type of an output may have been unknown before the run, and a model may list one twice.
  std::vector<ValueInfo> found;
  Feeds results;
  std::unordered_set<std::string_view> names;
  for (size_t i = 0; i < outputs.size(); ++i) {
    found.push_back({outputs[i].name, values[i].type()});
    if (names.insert(outputs[i].name).second) results.emplace_back(outputs[i].name, values[i]);
  }
  RequireRoomFor(found);

  WriteUnlessInterrupted(path_, Encode(results));
}

std::vector<Bytes> OutputFile::Encode(const Feeds& results) const {
  if (extension_ == ".json") {
    JsonMembers members;
    for (const auto& [name, value] : results) members.emplace_back(name, ValueAsJson(value));
    return {Bytes::Copy(JsonObject(members) + '\n')};
  }
  if (extension_ == ".csv") {
    return {Bytes::Copy(WithContext([&] { return path_; }, [&] { return ResultsAsCsv(results); }))};
  }
  if (extension_ == ".npz") {
    std::vector<NamedTensor> arrays;
    arrays.reserve(results.size());
    for (const auto& [name, value] : results) {
      arrays.push_back({NpzMemberName(name), value.tensor()});
    }
    return EncodeNpz(arrays);
  }
  const auto& [name, value] = results.front();
  if (extension_ == ".npy") return EncodeNpy(value.tensor());
  return {Bytes::Copy(SerializeMessage(TensorToProto(value.tensor(), name)))};
}

}  // namespace lampo::cli
