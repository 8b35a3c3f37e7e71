// Reads bytes as a binary model. What is read must survive a round trip and the checker.
#include "fuzz/harness.h"
#include "lampo/check/checker.h"
#include "lampo/proto/data_reference.h"
#include "lampo/proto/model_file.h"
#include "lampo/proto/text.h"
#include "lampo/proto/wire.h"

using namespace lampo;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Bytes bytes = Bytes::Copy(fuzz::AsText(data, size));
  ModelProto model;
  if (!fuzz::Accepts([&] { model = LoadModelFromBytes(bytes); })) return 0;

  const std::string written = SerializeMessage(model);
  fuzz::Require(written.size() == ByteSize(model), "the size differs from what is written");
  fuzz::Require(ParseMessage<ModelProto>(Bytes::Copy(written)) == model, "the model changed");

  fuzz::Accepts([&] { FindModelFaults(model); });
  fuzz::Accepts([&] { ToText(model); });
  for (const TensorProto* tensor : detail::ExternalTensorsOf(model)) {
    fuzz::Accepts([&] {
      const detail::DataReference reference = detail::ReadDataReference(*tensor);
      detail::CheckLocation(reference.location);
      fuzz::Require(detail::EndOfData(reference, size) <= size, "data lies outside its file");
    });
  }
  return 0;
}
