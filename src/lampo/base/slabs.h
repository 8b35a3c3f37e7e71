// Puts long-lived blocks that are smaller than a huge page side by side, so that they share some.
#pragma once

#include <cstdint>

#include "lampo/base/storage.h"

namespace lampo::detail {

/// Streaming weights from small pages is up to a third slower. A slab goes back to the system only
/// with the last of its blocks, so this suits blocks that end together. For one thread at a time.
class Slabs {
 public:
  /// As AllocatePages. The first few megabytes get no slab, since a huge page is resident whole.
  Buffer Allocate(int64_t bytes);

 private:
  Buffer slab_;
  int64_t used_ = 0;
  int64_t total_ = 0;
};

}  // namespace lampo::detail
