// A small file beside an entry, which says when the entry and its model were last read in full.
#pragma once

#include <string>
#include <vector>

#include "lampo/cache/digest.h"
#include "lampo/cache/stamped_file.h"

namespace lampo::cache {

/// While the files have these stamps they need not be hashed again. It cannot be part of the entry,
/// whose own stamp it holds.
struct Seal {
  Digest entry = {};
  FileStamp entry_stamp = {};
  /// For each of the index's files.
  std::vector<FileStamp> model_stamps;

  friend bool operator==(const Seal&, const Seal&) = default;
};

std::string SealPathFor(const std::string& entry_path);

/// Throws if the contents are not a whole seal.
Seal DecodeSeal(const Bytes& contents);

/// One that is missing or damaged reads as empty, and so matches nothing.
Seal ReadSeal(const std::string& entry_path);

/// A failure is ignored: it only makes the next session slower.
void WriteSeal(const std::string& entry_path, const Seal& seal);

}  // namespace lampo::cache
