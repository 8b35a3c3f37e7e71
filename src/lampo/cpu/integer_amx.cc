#include "lampo/cpu/integer_amx.h"

#include "lampo/base/error.h"

#if defined(__x86_64__) && defined(__linux__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace lampo::cpu {
namespace {

constexpr int64_t kLine = 64;
constexpr int64_t kStepGroups = kAmxDepth / 4;
static_assert(kAmxRows * 4 * kMaxIntegerGroups <= kIntegerTileBuffer * 4);

// The operand of ldtilecfg: eight tiles of 16 lines.
struct alignas(kLine) TileShapes {
  uint8_t palette = 1;
  uint8_t reserved[15] = {};
  uint16_t line_bytes[16] = {64, 64, 64, 64, 64, 64, 64, 64};
  uint8_t lines[16] = {16, 16, 16, 16, 16, 16, 16, 16};
};

// Tiles 0 to 3 hold two by two tiles of sums, 4 and 5 rows of A, and 6 and 7 panels of B.
template <int kTile>
void LoadTile(const void* from, int64_t stride) {
  asm volatile("tileloadd (%0,%1,1), %%tmm%c2" ::"r"(from), "r"(stride), "i"(kTile) : "memory");
}

// Spares the level-1 cache, which the panels in use nearly fill.
template <int kTile>
void StreamTile(const void* from, int64_t stride) {
  asm volatile("tileloaddt1 (%0,%1,1), %%tmm%c2" ::"r"(from), "r"(stride), "i"(kTile) : "memory");
}

template <int kTile>
void StartSums(const int32_t* sums, int64_t stride, bool add) {
  if (add) return LoadTile<kTile>(sums, 4 * stride);
  asm volatile("tilezero %%tmm%c0" ::"i"(kTile));
}

template <int kTile>
void StoreSums(void* sums, int64_t stride) {
  asm volatile("tilestored %%tmm%c2, (%0,%1,1)" ::"r"(sums), "r"(4 * stride), "i"(kTile)
               : "memory");
}

template <int kSums, int kA, int kB>
void AddTileProduct() {
  asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" ::"i"(kSums), "i"(kA), "i"(kB));
}

// kAmxRows rows of A.
struct AmxStrip {
  const std::byte* data = nullptr;
  int64_t stride = 0;
};

// Fetches the next two panels, a few lines in each step of the present ones. The addresses are only
// hints, so they are integers, and may run past the end of a buffer.
struct PanelFetcher {
  void Step() {
    for (const uintptr_t end = next + step_bytes; next < end; next += kLine) {
      // NOLINTBEGIN(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(next), 0, 2);
      __builtin_prefetch(reinterpret_cast<const void*>(next + panel_bytes), 0, 2);
      // NOLINTEND(performance-no-int-to-ptr)
    }
  }

  uintptr_t next;
  int64_t panel_bytes;
  int64_t step_bytes;
};

template <bool kTwoStrips>
void SumAmxTiles(const IntegerBlock& block, AmxStrip upper, AmxStrip lower, const int32_t* b,
                 int32_t* sums, PanelFetcher& fetcher) {
  const int64_t stride = block.sums_stride;
  const int64_t panel_stride = block.b_panel_stride;
  const int64_t depth = 4 * block.groups;
  StartSums<0>(sums, stride, block.add);
  StartSums<1>(sums + kIntegerPanel, stride, block.add);
  if constexpr (kTwoStrips) {
    StartSums<2>(sums + kAmxRows * stride, stride, block.add);
    StartSums<3>(sums + kAmxRows * stride + kIntegerPanel, stride, block.add);
  }
  PanelFetcher ahead = fetcher;
  for (int64_t p = 0; p < depth; p += kAmxDepth, b += kStepGroups * kIntegerPanel) {
    StreamTile<4>(upper.data + p, upper.stride);
    LoadTile<6>(b, kLine);
    AddTileProduct<0, 4, 6>();
    LoadTile<7>(b + panel_stride, kLine);
    AddTileProduct<1, 4, 7>();
    if constexpr (kTwoStrips) {
      StreamTile<5>(lower.data + p, lower.stride);
      AddTileProduct<2, 5, 6>();
      AddTileProduct<3, 5, 7>();
    }
    ahead.Step();
  }
  fetcher = ahead;
  StoreSums<0>(sums, stride);
  StoreSums<1>(sums + kIntegerPanel, stride);
  if constexpr (kTwoStrips) {
    StoreSums<2>(sums + kAmxRows * stride, stride);
    StoreSums<3>(sums + kAmxRows * stride + kIntegerPanel, stride);
  }
}

// The rows that do not fill a tile are copied, since nothing may follow them in memory.
AmxStrip CopyLastRows(const IntegerBlock& block) {
  auto* copy = reinterpret_cast<std::byte*>(block.buffer);
  const int64_t bytes = RoundUp(4 * block.groups, kAmxDepth);
  const int64_t first = block.rows / kAmxRows * kAmxRows;
  for (int64_t i = first; i < block.rows; ++i) {
    std::memcpy(copy + (i - first) * bytes, block.a + i * block.a_row_bytes, bytes);
  }
  return {copy, bytes};
}

bool RequestAmx() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  constexpr unsigned kTilesAndInt8 = 3U << 24;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0) return false;
  if ((edx & kTilesAndInt8) != kTilesAndInt8) return false;
  // ARCH_REQ_XCOMP_PERM for XFEATURE_XTILEDATA, which headers before Linux 5.16 lack.
  constexpr int kRequestPermission = 0x1023;
  constexpr int kTileData = 18;
  return syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
}

}  // namespace

bool AmxIsUsable() {
  static const bool usable = RequestAmx();
  return usable;
}

void MultiplyByAmx(const IntegerBlock& block) {
  static constexpr TileShapes kShapes;
  asm volatile("ldtilecfg %0" ::"m"(kShapes));
  const AmxStrip last = CopyLastRows(block);
  const auto strip = [&](int64_t row) {
    if (row + kAmxRows > block.rows) return last;
    return AmxStrip{block.a + row * block.a_row_bytes, block.a_row_bytes};
  };
  const int64_t step_lines = DivideRoundUp(kStepGroups, DivideRoundUp(block.rows, 2 * kAmxRows));
  const int64_t panel_bytes = 4 * block.b_panel_stride;
  for (int64_t column = 0; column < block.columns; column += 2 * kIntegerPanel) {
    const int32_t* b = block.b + column / kIntegerPanel * block.b_panel_stride;
    PanelFetcher fetcher = {reinterpret_cast<uintptr_t>(b) + 2 * panel_bytes, panel_bytes,
                            step_lines * kLine};
    for (int64_t row = 0; row < block.rows; row += 2 * kAmxRows) {
      int32_t* sums = block.sums + row * block.sums_stride + column;
      if (row + kAmxRows < block.rows) {
        SumAmxTiles<true>(block, strip(row), strip(row + kAmxRows), b, sums, fetcher);
      } else {
        SumAmxTiles<false>(block, strip(row), {}, b, sums, fetcher);
      }
    }
  }
  // Otherwise every switch of threads would save the tiles.
  asm volatile("tilerelease");
}

}  // namespace lampo::cpu
#else
namespace lampo::cpu {

bool AmxIsUsable() { return false; }

void MultiplyByAmx(const IntegerBlock&) { Fail(ErrorKind::kInternal, "this build has no AMX"); }

}  // namespace lampo::cpu
#endif
