#include "lampo/base/storage.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/base/memory_meter.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) (void)0
#endif

namespace lampo {
namespace {

constexpr int64_t kHugePage = int64_t{2} << 20;
constexpr int64_t kLargestAllocation = int64_t{1} << 47;  // more than any address space holds

[[noreturn]] void FailAllocation(int64_t bytes) {
  Fail(ErrorKind::kOutOfMemory, "out of memory: cannot allocate {}", FormatBytes(bytes));
}

std::byte* AlignPointer(void* pointer, int64_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  return static_cast<std::byte*>(pointer) + (-address & static_cast<uintptr_t>(alignment - 1));
}

struct HeapStorage final : Storage {
  explicit HeapStorage(int64_t bytes) : charge(bytes) {}
  ~HeapStorage() override { std::free(block); }
  MemoryMeter::Charge charge;
  void* block = nullptr;
};

struct PageStorage final : Storage {
  explicit PageStorage(int64_t bytes) : charge(bytes) {}
  ~PageStorage() override {
    if (block != MAP_FAILED) munmap(block, length);
  }
  MemoryMeter::Charge charge;
  void* block = MAP_FAILED;
  size_t length = 0;
};

}  // namespace

Buffer AllocateBuffer(int64_t bytes) {
  if (bytes < 0 || bytes > kLargestAllocation) FailAllocation(bytes);
  auto storage = std::make_shared<HeapStorage>(bytes);
  // Aligning by hand keeps malloc's fast per-thread caches, which aligned_alloc bypasses.
  storage->block = std::malloc(bytes + kAlignment);
  if (storage->block == nullptr) FailAllocation(bytes);
  std::byte* data = AlignPointer(storage->block, kAlignment);
  // AddressSanitizer would otherwise miss a stray access to the padding.
  [[maybe_unused]] const int64_t padding = data - static_cast<std::byte*>(storage->block);
  ASAN_POISON_MEMORY_REGION(storage->block, padding);
  ASAN_POISON_MEMORY_REGION(data + bytes, kAlignment - padding);
  return {data, bytes, std::move(storage)};
}

Buffer AllocatePages(int64_t bytes) {
  if (bytes < kHugePage) return AllocateBuffer(bytes);
  if (bytes > kLargestAllocation) FailAllocation(bytes);
  auto storage = std::make_shared<PageStorage>(bytes);
  storage->length = bytes + kHugePage;  // room to align; untouched pages cost nothing
  storage->block =
      mmap(nullptr, storage->length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (storage->block == MAP_FAILED) FailAllocation(bytes);
  std::byte* data = AlignPointer(storage->block, kHugePage);
#ifdef MADV_HUGEPAGE
  // The tail stays on small pages, so resident memory never exceeds what was asked for.
  madvise(data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return {data, bytes, std::move(storage)};
}

Bytes Bytes::Copy(std::span<const std::byte> range) {
  if (range.empty()) return {};
  const Buffer buffer = AllocateBuffer(static_cast<int64_t>(range.size()));
  std::memcpy(buffer.data, range.data(), range.size());
  return Bytes(buffer);
}

}  // namespace lampo
