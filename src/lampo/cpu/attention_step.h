// Attention for one query, which is bound by memory: it reads the keys and values once, in order.
#pragma once

#include <cstddef>

#include "lampo/cpu/attention.h"

namespace lampo::cpu {

/// Computes the attention if it has one query and each position's heads lie together, as they do in
/// a decoder's cache. Otherwise, or if a row's weights are all zero or NaN, it returns false, and
/// the output has any values. `scratch` holds kAttentionScratch.
bool AttendOneQuery(const AttentionArgs& args, ThreadPool& pool, std::byte* scratch);

}  // namespace lampo::cpu
