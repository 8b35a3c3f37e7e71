// The keys of the two products of bytes that give floats, and the places of their inputs.
#pragma once

#include <cstdint>
#include <string_view>

namespace lampo::ops::integer_matmul_to_float {

inline constexpr std::string_view kDynamic = "com.microsoft:DynamicQuantizeMatMul";
inline constexpr std::string_view kToFloat = "com.microsoft:MatMulIntegerToFloat";

enum Factors : uint8_t { kA, kB };
enum DynamicInput : uint8_t { kDynamicScale = 2, kDynamicZeroPoint, kDynamicBias };
enum ToFloatInput : uint8_t { kAScale = 2, kBScale, kAZeroPoint, kBZeroPoint, kToFloatBias };

}  // namespace lampo::ops::integer_matmul_to_float
