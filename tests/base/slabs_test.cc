#include "lampo/base/slabs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace lampo {
namespace {

TEST(Slabs, BlocksAreAlignedApartAndOutliveOneAnother) {
  std::vector<Buffer> blocks;
  {
    detail::Slabs slabs;
    for (int i = 0; i < 40; ++i) {
      const Buffer& block = blocks.emplace_back(slabs.Allocate(i % 3 == 0 ? i : 2'000'001));
      EXPECT_EQ(reinterpret_cast<uintptr_t>(block.data) % kAlignment, 0u);
      std::fill_n(block.As<char>(), block.size, static_cast<char>(i));
    }
  }
  for (int i = 0; i < 40; ++i) {
    const char* bytes = blocks[i].As<char>();
    for (int64_t at = 0; at < blocks[i].size; at += 1000) ASSERT_EQ(bytes[at], i);
    const std::weak_ptr<const Storage> owner = blocks[i].owner;
    blocks[i] = {};
    EXPECT_TRUE(owner.expired());
  }
}

}  // namespace
}  // namespace lampo
