#include "lampo/cpu/coded_elementwise.h"

#include <vector>

#include "tests/cpu/every_target.h"
#include "tests/cpu/random_codes.h"

namespace lampo::cpu {
namespace {

TEST_P(OnEveryTarget, LookUpFindsEachCodeInPlace) {
  Random random(1);
  for (const int64_t count : {0, 1, 31, 64, 2999}) {
    const GuardedBuffer<uint8_t> table(RandomCodes(kCodeCount, random));
    GuardedBuffer<uint8_t> codes(RandomCodes(count, random));
    std::vector<uint8_t> expected = codes.ToVector();
    for (uint8_t& code : expected) code = table[code];
    LookUp(table.data(), codes.data(), codes.data(), count);
    EXPECT_EQ(codes.ToVector(), expected);
  }
}

TEST_P(OnEveryTarget, ArithmeticOnCodesRoundsAsItsStepsDo) {
  Random random(2);
  for (int i = 0; i < 60; ++i) {
    const auto op = static_cast<CodedOp>(i % 3);
    const int64_t count = random.Int(0, 300);
    const Coding first = RandomCoding(random);
    // Equal scales, and twice that for the result, make every other sum a tie.
    const bool ties = i % 4 == 0;
    const Coding second = ties ? first : RandomCoding(random);
    Encoding result{RandomCoding(random)};
    if (ties) result.coding.scale = 2 * first.scale;
    if (i % 5 == 0) result = {result.coding, -1, 6};
    GuardedBuffer<uint8_t> a(RandomCodes(count, random));
    const GuardedBuffer<uint8_t> b(RandomCodes(count, random));
    GuardedBuffer<float> floats(count);
    std::vector<uint8_t> expected;
    for (int64_t j = 0; j < count; ++j) {
      const float x = PlainDecode(a[j], first);
      const float y = floats[j] = PlainDecode(b[j], second);
      const float z = op == CodedOp::kAdd ? x + y : op == CodedOp::kSub ? x - y : x * y;
      expected.push_back(PlainEncode(z, result));
    }
    GuardedBuffer<uint8_t> output(count);
    CodedBinary(op, {a.data(), first}, {floats.data()}, result, output.data(), count);
    EXPECT_EQ(output.ToVector(), expected) << i;
    CodedBinary(op, {a.data(), first}, {b.data(), second}, result, a.data(), count);
    EXPECT_EQ(a.ToVector(), expected) << i;
  }
}

}  // namespace
}  // namespace lampo::cpu
