// Which instructions for dot products of bytes the processor has.
#pragma once

namespace lampo::cpu {

/// Each is usable only where the instruction set that it extends is.
struct DotSupport {
  bool avx_vnni = false;
  bool avx512_vnni = false;
  bool arm_dot = false;
};

const DotSupport& DotInstructions();

}  // namespace lampo::cpu
