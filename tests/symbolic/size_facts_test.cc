#include "lampo/symbolic/size_facts.h"

#include <gtest/gtest.h>

namespace lampo {
namespace {

// Inference starts again after each new fact, so the facts about one symbol must come to an end.
TEST(SizeFacts, StopsNarrowingARangeThatKeepsMoving) {
  SizeFacts facts;
  const SymDim b = facts.Declare("b", SizeFacts::Origin::kInput, {1, INT32_MAX});
  int passes = 0;
  for (int revision = -1; revision != facts.revision() && passes < 1000; ++passes) {
    revision = facts.revision();
    const SymDim now = facts.Current(b);
    facts.Learn(AtLeast(now, now.range().low + 1));
  }
  EXPECT_GT(passes, 10);
  EXPECT_LT(passes, 1000);
}

}  // namespace
}  // namespace lampo
