#include "lampo/cache/seal.h"

#include "lampo/base/error.h"
#include "lampo/base/mapped_file.h"
#include "lampo/cache/encoding.h"
#include "lampo/cache/entry.h"

namespace lampo::cache {

std::string SealPathFor(const std::string& entry_path) { return entry_path + ".seal"; }

Seal DecodeSeal(const Bytes& contents) {
  Decoder file(contents);
  const Bytes body = file.Piece();
  if (file.Hash() != DigestOf(body.view())) FailAsDamaged();
  Decoder in(body);
  Seal seal{in.Hash()};
  for (int64_t& part : seal.entry_stamp) part = in.Number();
  seal.model_stamps.resize(in.Count());
  for (FileStamp& stamp : seal.model_stamps) {
    for (int64_t& part : stamp) part = in.Number();
  }
  return seal;
}

Seal ReadSeal(const std::string& entry_path) {
  try {
    return DecodeSeal(StampedFile(SealPathFor(entry_path)).Contents(kLargestCopiedFile));
  } catch (const Error&) {
    return {};
  }
}

void WriteSeal(const std::string& entry_path, const Seal& seal) {
  Encoder body;
  body.Hash(seal.entry);
  for (const int64_t part : seal.entry_stamp) body.Number(part);
  body.Count(seal.model_stamps.size());
  for (const FileStamp& stamp : seal.model_stamps) {
    for (const int64_t part : stamp) body.Number(part);
  }
  Encoder whole;
  whole.Text(body.encoded());
  whole.Hash(DigestOf(body.encoded()));
  try {
    AtomicFile file(MadeReplaceable(SealPathFor(entry_path)), {.replace_link = true});
    file.Write(whole.encoded());
    file.Commit();
  } catch (const Error&) {
    // The folder is full or read-only.
  }
}

}  // namespace lampo::cache
