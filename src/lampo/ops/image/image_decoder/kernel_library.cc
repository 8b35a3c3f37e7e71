#include <dlfcn.h>

#include "lampo/base/error.h"
#include "lampo/ops/image/image_decoder/library.h"

namespace lampo::ops::image_decoder {

CodecLibrary::CodecLibrary(const std::string& soname, std::string_view package)
    // A wheel has copies of its own under this prefix; see scripts/bundle_libraries.py.
    : handle_(dlopen(("lampo-" + soname).c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) handle_ = dlopen(soname.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) {
    Fail(ErrorKind::kUnsupported, "{} cannot be loaded; install {}", soname, package);
  }
}

CodecLibrary::Symbol CodecLibrary::Find(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) Fail(ErrorKind::kUnsupported, "the installed codec lacks {}", name);
  return {address};
}

void FailBuiltWithout(std::string_view package) {
  Fail(ErrorKind::kUnsupported, "this build has no decoder for it; install {} and build again",
       package);
}

}  // namespace lampo::ops::image_decoder
