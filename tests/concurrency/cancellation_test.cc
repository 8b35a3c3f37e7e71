#include "lampo/base/cancellation.h"

#include <atomic>
#include <chrono>

#include "lampo/base/thread_pool.h"
#include "tests/concurrency/models.h"
#include "tests/concurrency/threads.h"
#include "tests/support/errors.h"

namespace lampo {
namespace {

using std::chrono::milliseconds;

bool IsCancelled(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.kind() == ErrorKind::kCancelled;
  }
  return false;
}

TEST(Cancellation, AFlagEndsTheRunsThatHaveItAndNoOthers) {
  const Session session(EmptyLoopModel());
  std::atomic<bool> terminate = false;
  OnThreads(4, [&](int thread) {
    if (thread == 0) {
      std::this_thread::sleep_for(milliseconds(10));
      terminate = true;
    } else {
      EXPECT_TRUE(
          IsCancelled([&] { session.Run(LoopFeeds(INT64_MAX), {}, {.terminate = &terminate}); }));
    }
    EXPECT_EQ(session.Run(LoopFeeds(3))[0].tensor().Data<float>()[0], 7);
  });
}

TEST(Cancellation, ATimeoutEndsAnEndlessLoopOnBothPaths) {
  for (const bool reference : {false, true}) {
    const Session session(EmptyLoopModel(), {.reference = reference});
    const auto start = std::chrono::steady_clock::now();
    EXPECT_TRUE(
        IsCancelled([&] { session.Run(LoopFeeds(INT64_MAX), {}, {.timeout = milliseconds(10)}); }));
    EXPECT_GE(std::chrono::steady_clock::now() - start, milliseconds(10));
    EXPECT_THAT(ErrorOf([&] { session.Run(LoopFeeds(1), {}, {.timeout = milliseconds(0)}); }),
                HasSubstr("must be a positive number"));
  }
}

TEST(Cancellation, ReachesAProfiledRun) {
  const Session session(ProductModel());
  const std::atomic<bool> terminate = true;
  std::vector<NodeProfile> profile;
  EXPECT_TRUE(IsCancelled(
      [&] { RunsRight(session, 1, 1, 3, {.profile = &profile, .terminate = &terminate}); }));
}

TEST(Cancellation, LeavesTheRestOfAParallelLoopUndone) {
  for (const int threads : {1, 3}) {
    ThreadPool pool(threads);
    std::atomic<bool> terminate = false;
    std::atomic<int> done = 0;
    const auto task = [&](int64_t, int worker) {
      if (worker == 0) terminate = true;
      std::this_thread::sleep_for(milliseconds(worker == 0 ? 0 : 20));
      ++done;
    };
    {
      const detail::Cancellation scope({.terminate = &terminate});
      EXPECT_TRUE(IsCancelled([&] { pool.ParallelFor(200, task); }));
    }
    EXPECT_LT(done, 200);
    done = 0;
    pool.ParallelFor(200, [&](int64_t, int) { ++done; });
    EXPECT_EQ(done, 200);
  }
}

}  // namespace
}  // namespace lampo
