// Puts off Ctrl-C while a file is being written. At any other time it ends the program at once.
#pragma once

#include <array>
#include <span>
#include <string>

#include "lampo/base/storage.h"

namespace lampo::cli {

/// In its scope SIGINT and SIGTERM are only noted, so that temporary files can be removed. The
/// signal ends the program when the scope does, and a second one is obeyed at once.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

  /// Throws kCancelled if a signal has come.
  static void Check();

 private:
  std::array<void (*)(int), 2> earlier_{};
};

/// Writes a file atomically. An interrupt leaves neither a part of it nor a temporary file.
void WriteUnlessInterrupted(const std::string& path, std::span<const Bytes> pieces);

}  // namespace lampo::cli
