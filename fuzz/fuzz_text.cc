// Reads bytes as a model in each form of text. What is read must be readable again once written.
#include "fuzz/harness.h"
#include "lampo/proto/file_format.h"
#include "lampo/proto/model_file.h"
#include "lampo/proto/text.h"

using namespace lampo;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const Bytes bytes = Bytes::Copy(fuzz::AsText(data, size));
  for (const FileFormat format :
       {FileFormat::kOnnxText, FileFormat::kTextProto, FileFormat::kJson}) {
    std::string written;
    const bool read = fuzz::Accepts([&] {
      const ModelProto model = LoadModelFromBytes(bytes, {.format = format});
      written = EncodeMessageAs(format, ModelProto::kType, model);
    });
    if (read) LoadModelFromBytes(Bytes::Copy(written), {.format = format});
  }
  fuzz::Accepts([&] { ParseFunction(bytes.view()); });
  fuzz::Accepts([&] { ParseNode(bytes.view()); });
  return 0;
}
