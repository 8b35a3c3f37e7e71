// What the fuzz targets share: telling a refusal from a fault, and handing bytes to a reader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "lampo/base/function_ref.h"
#include "lampo/base/storage.h"

extern "C" {
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);
}

namespace lampo::fuzz {

/// Ends the process as a crash would, unless `holds`.
void Require(bool holds, std::string_view what);

/// Returns false if `body` refuses its input with an Error. An internal error, or an exception of
/// any other class, is a finding.
bool Accepts(FunctionRef<void()> body);

inline std::string_view AsText(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// The path of a file in memory that holds `contents` until the next call.
std::string FileWith(std::string_view contents);

/// An input of the cache's target starts with one of these, which says what the rest is.
enum CacheRecord : uint8_t {
  kWholeEntry,  // a file, whose index gets the right digest before it is read
  kSealBody,    // which gets its digest likewise
  kGraphText,   // the size of a model in two bytes, the model, and its optimised graph
  kCacheRecordCount,
};

}  // namespace lampo::fuzz
