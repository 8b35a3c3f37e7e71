#include "lampo/cpu/dot_instructions.h"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace lampo::cpu {
namespace {

DotSupport Detect() {
  DotSupport support;
#if defined(__x86_64__)
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0) return support;
  support.avx512_vnni = (ecx & bit_AVX512VNNI) != 0;
  const unsigned last_subleaf = eax;
  if (last_subleaf >= 1 && __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0) {
    constexpr unsigned kAvxVnni = 1U << 4;
    support.avx_vnni = (eax & kAvxVnni) != 0;
  }
#elif defined(__ARM_FEATURE_DOTPROD)
  support.arm_dot = true;
#elif defined(__aarch64__) && defined(__linux__)
  support.arm_dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#endif
  return support;
}

}  // namespace

const DotSupport& DotInstructions() {
  static const DotSupport support = Detect();
  return support;
}

}  // namespace lampo::cpu
