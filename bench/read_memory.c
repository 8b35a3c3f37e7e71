/* Reads memory as fast as one thread can, for bandwidth.py. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t Words __attribute__((vector_size(32), aligned(1)));

/* Walks through `streams` equal parts of the buffer side by side, a cache line at a time. */
uint64_t read_memory(const Words* buffer, size_t bytes, size_t streams) {
  const size_t part = bytes / streams / sizeof(Words);
  Words low = {0}, high = {0};
  for (size_t at = 0; at + 1 < part; at += 2) {
    for (size_t stream = 0; stream < streams; ++stream) {
      low += buffer[stream * part + at];
      high += buffer[stream * part + at + 1];
    }
  }
  low += high;
  return low[0] + low[1] + low[2] + low[3];
}
