// Reads bytes as the command line reads a file of inputs: .npy, .npz, .pb, JSON or CSV.
#include <vector>

#include "cli/array_file.h"
#include "cli/csv_inputs.h"
#include "cli/fit_type.h"
#include "cli/value_from_json.h"
#include "fuzz/harness.h"
#include "lampo/tensor/npy.h"
#include "lampo/tensor/value_file.h"

using namespace lampo;

namespace {

// The inputs of a few models, for the formats that take their types from the model.
const std::vector<std::vector<ValueInfo>>& Signatures() {
  const SymDim rows = SymDim::Symbol("rows");
  static const std::vector<std::vector<ValueInfo>> signatures = {
      {{"x", {kFloat32, SymShape{rows, 3}}}},
      {{"x", {kInt64}}},
      {{"x", {kFloat16, SymShape{rows, SymDim::Symbol("width"), 2}}}},
      {{"a", {kUint8, SymShape{rows}}},
       {"b", {kString, SymShape{rows, 1}}},
       {"c", {kBool, SymShape{rows, 1}}}},
      {{"x", {kComplex64}}},
      {{"x", {{ValueForm::kSequence, kFloat32}}}},
      {{"x", {{ValueForm::kOptionalSequence, kInt32}}}},
      {{"x", {{ValueForm::kStringMap, kFloat64}}}},
      {{"x", {{ValueForm::kInt64MapSequence, kFloat32}}}}};
  return signatures;
}

void UseTensor(const Tensor& tensor) {
  for (const DataType dtype : {kFloat32, kInt32}) {
    fuzz::Accepts([&] { cli::FitType(tensor, dtype); });
  }
  std::string written;
  const bool saved = fuzz::Accepts([&] {
    for (const Bytes& piece : EncodeNpy(tensor)) written += piece.view();
  });
  if (!saved) return;
  fuzz::Require(ParseNpy(Bytes::Copy(written)).shape() == tensor.shape(), "the shape changed");
}

void UseJson(const cli::Json& json) {
  for (const std::vector<ValueInfo>& inputs : Signatures()) {
    for (const ValueInfo& input : inputs) {
      fuzz::Accepts([&] { cli::ValueFromJson(json, input.info); });
    }
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view contents = fuzz::AsText(data, size);
  cli::ArrayFile file;
  const bool read = fuzz::Accepts([&] { file = cli::ReadArrayFile(fuzz::FileWith(contents)); });
  for (const cli::FileValue& value : file.values) {
    if (const auto* tensor = std::get_if<Tensor>(&value.data)) UseTensor(*tensor);
    if (const auto* json = std::get_if<cli::Json>(&value.data)) UseJson(*json);
  }
  if (file.csv) {
    for (const std::vector<ValueInfo>& inputs : Signatures()) {
      fuzz::Accepts([&] { cli::FeedsFromCsv(*file.csv, inputs, {}); });
    }
  }
  if (read) return 0;
  const Bytes bytes = Bytes::Copy(contents);
  for (int form = 0; form < kValueFormCount; ++form) {
    fuzz::Accepts([&] { DecodeValue(bytes, {static_cast<ValueForm>(form), kFloat32}); });
  }
  return 0;
}
