// Reads the compiled cache's records, with their digests put right so that the decoders meet the
// damage. A decoded graph is not run: the shapes in it are trusted, as docs/cache.md says.
#include <algorithm>
#include <cstring>
#include <vector>

#include "fuzz/harness.h"
#include "lampo/builtins/builtins.h"
#include "lampo/cache/encoding.h"
#include "lampo/cache/entry.h"
#include "lampo/cache/graph_codec.h"
#include "lampo/cache/seal.h"
#include "lampo/graph/from_model.h"
#include "lampo/proto/messages.h"
#include "lampo/proto/wire.h"

using namespace lampo;

namespace {

void ReadEntry(std::string file) {
  // The trailer holds the index's offset and its digest.
  uint64_t offset = 0;
  constexpr size_t kTrailer = sizeof(offset) + sizeof(cache::Digest);
  if (file.size() >= kTrailer) {
    const size_t end = file.size() - kTrailer;
    std::memcpy(&offset, &file[end], sizeof(offset));
    const cache::Digest digest =
        cache::DigestOf(std::string_view(file).substr(0, end).substr(std::min(offset, end)));
    std::memcpy(&file[end + sizeof(offset)], &digest, sizeof(digest));
  }
  const cache::Entry entry(fuzz::FileWith(file));
  const auto read = [&](const cache::Extent& extent) {
    fuzz::Accepts([&] { cache::DigestOf(entry.At(extent).view()); });
  };
  for (const auto& source : entry.index().files) read(source.copy);
  for (const auto& graph : entry.index().graphs) std::ranges::for_each(graph.constants, read);
  for (const auto& block : entry.index().blocks) read(block.second);
  entry.CheckData();
}

void ReadSeal(std::string_view body) {
  cache::Encoder file;
  file.Text(body);
  file.Hash(cache::DigestOf(body));
  cache::DecodeSeal(Bytes::Copy(file.encoded()));
}

// Where the optimised graph starts in a kGraphText record.
size_t StartOfGraph(std::string_view record) {
  uint16_t model_size = 0;
  if (record.size() < sizeof(model_size)) return record.size();
  std::memcpy(&model_size, record.data(), sizeof(model_size));
  return std::min(record.size(), sizeof(model_size) + model_size);
}

void ReadGraph(std::string_view record) {
  const size_t start = StartOfGraph(record);
  if (start == record.size()) return;
  const auto model = ParseMessage<ModelProto>(Bytes::Copy(record.substr(2, start - 2)));
  const Graph source = GraphFromModel(model, Registry::Global());
  const std::vector<Bytes> constants = {Bytes::Copy(std::string(8192, '\1'))};
  const Graph graph =
      cache::DecodeGraph(Bytes::Copy(record.substr(start)), constants, source, Registry::Global());
  for (const NodeId id : graph.Order()) {
    for (const SymTensor* input : graph.InputInfo(graph.node(id))) {
      if (input != nullptr) ToString(*input);
    }
  }
  for (const Condition& guard : graph.guards) Decide(guard);
  cache::EncodeGraph(graph, source);
}

}  // namespace

// Leaves the model alone, since a graph is refused at once if that has changed.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned) {
  const bool graph = size > 0 && data[0] == fuzz::kGraphText;
  const size_t kept = graph ? 1 + StartOfGraph(fuzz::AsText(data + 1, size - 1)) : 1;
  if (kept >= std::min(size, max_size)) return LLVMFuzzerMutate(data, size, max_size);
  return kept + LLVMFuzzerMutate(data + kept, size - kept, max_size - kept);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  [[maybe_unused]] static const bool registered = (RegisterBuiltins(), true);
  if (size == 0) return 0;
  const std::string_view record = fuzz::AsText(data + 1, size - 1);
  fuzz::Accepts([&] {
    if (data[0] == fuzz::kWholeEntry) ReadEntry(std::string(record));
    if (data[0] == fuzz::kSealBody) ReadSeal(record);
    if (data[0] == fuzz::kGraphText) ReadGraph(record);
  });
  return 0;
}
