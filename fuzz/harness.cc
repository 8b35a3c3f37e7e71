#include "fuzz/harness.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "lampo/base/error.h"

namespace lampo::fuzz {

void Require(bool holds, std::string_view what) {
  if (holds) return;
  std::fputs(Format("SUMMARY: {}\n", what).c_str(), stderr);
  std::abort();
}

bool Accepts(FunctionRef<void()> body) {
  try {
    body();
    return true;
  } catch (const Error& error) {
    Require(error.kind() != ErrorKind::kInternal, error.what());
    return false;
  }
}

std::string FileWith(std::string_view contents) {
  static const int descriptor = memfd_create("input", 0);
  Require(ftruncate(descriptor, 0) == 0 &&
              pwrite(descriptor, contents.data(), contents.size(), 0) == std::ssize(contents),
          "cannot write a file in memory");
  return Format("/proc/self/fd/{}", descriptor);
}

}  // namespace lampo::fuzz
