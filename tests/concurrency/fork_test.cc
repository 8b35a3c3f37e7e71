#include <atomic>

#include "lampo/base/thread_pool.h"
#include "lampo/op/kernel.h"
#include "tests/concurrency/models.h"
#include "tests/concurrency/threads.h"
#include "tests/support/errors.h"

namespace lampo {
namespace {

// Sanitizers keep locks and tables of their own, which a fork among threads does not repair.
class Fork : public testing::Test {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP();
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer) || __has_feature(address_sanitizer)
    GTEST_SKIP();
#endif
#endif
  }
};

// Keeps one thread at some place until the test has forked.
class Stop {
 public:
  void Here() {
    if (!armed_.exchange(false)) return;
    reached_.count_down();
    forked_.wait();
  }

  bool HoldsInChildDuring(const std::function<void()>& work, const std::function<bool()>& check) {
    armed_ = true;
    std::thread other(work);
    reached_.wait();
    const bool held = HoldsInChild(check);
    forked_.count_down();
    other.join();
    return held;
  }

 private:
  std::atomic<bool> armed_ = false;
  std::latch reached_{1};
  std::latch forked_{1};
};

TEST_F(Fork, FreesAPoolThatALostThreadWasUsing) {
  ThreadPool pool(2);
  Stop stop;
  const auto uses_both_threads = [&] {
    std::latch both_here(2);
    pool.ParallelFor(2, [&](int64_t, int) { both_here.arrive_and_wait(); });
    return true;
  };
  EXPECT_TRUE(stop.HoldsInChildDuring(
      [&] { pool.ParallelFor(2, [&](int64_t, int) { stop.Here(); }); }, uses_both_threads));
}

TEST_F(Fork, FreesASessionInWhichALostThreadWasCompiling) {
  const ModelProto model = ProductModel();
  Stop stop;
  Registry registry(&Registry::Global());
  const ComputeShapeFn usual = *Registry::Global().Find("Add", 18).shape;
  registry.AddShapeFn("Add", 1, [&](ShapesContext& ctx) {
    stop.Here();
    usual(ctx);
  });
  const Session session(model, {.registry = &registry});
  EXPECT_TRUE(stop.HoldsInChildDuring(
      [&] { EXPECT_TRUE(RunsRight(session, 2, 5, 1)); },
      [&] { return RunsRight(session, 2, 5, 1) && RunsRight(session, 3, 6); }));
}

TEST_F(Fork, LeavesEverythingUsableWheneverItComes) {
  const ModelProto model = ProductModel();
  const Session session(model, {.intra_op_num_threads = 2, .memory_limit = 1 << 24});
  const auto use = [&](int kind, int turn) {
    if (kind == 0) return RunsRight(session, 1 + turn % 3 * 100, 1, turn % 4);
    if (kind == 1) return RunsRight(Session(model), 1, 1);
    RegisterBuiltins();
    return true;
  };
  // A fork cannot repair the initialisation of a static variable, so that is done first.
  for (int turn = 0; turn < 12; ++turn) ASSERT_TRUE(use(0, turn) && use(1, turn) && use(2, turn));
  std::atomic<bool> done = false;
  OnThreads(4, [&](int thread) {
    if (thread == 3) {
      for (int turn = 0; turn < 20 && !HasFailure(); ++turn) {
        EXPECT_TRUE(HoldsInChild([&] { return use(0, turn) && use(1, turn) && use(2, turn); }));
      }
      done = true;
    }
    for (int turn = 0; !done; ++turn) EXPECT_TRUE(use(thread, turn % 12));
  });
}

}  // namespace
}  // namespace lampo
