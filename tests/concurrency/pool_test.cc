#include <chrono>
#include <numeric>

#include "lampo/base/thread_pool.h"
#include "tests/concurrency/threads.h"
#include "tests/support/errors.h"

namespace lampo {
namespace {

// The writes are not atomic, so that ThreadSanitizer sees whether the pool orders them.
bool FillsEverySlot(ThreadPool& pool, int count) {
  std::vector<int> slots(count);
  std::vector<int> tasks_by_worker(pool.size());
  pool.ParallelFor(count, [&](int64_t task, int worker) {
    ++slots[task];
    ++tasks_by_worker[worker];
    std::this_thread::yield();
  });
  return slots == std::vector<int>(count, 1) &&
         std::accumulate(tasks_by_worker.begin(), tasks_by_worker.end(), 0) == count;
}

TEST(SharedPool, OrdersTheWritesOfLoopsFromManyThreads) {
  ThreadPool pool(3);
  OnThreads(4, [&](int thread) {
    for (int turn = 0; turn < 30; ++turn) EXPECT_TRUE(FillsEverySlot(pool, thread + turn % 9));
  });
}

TEST(SharedPool, WakesWorkersThatHaveGoneToSleep) {
  ThreadPool pool(3);
  for (int turn = 0; turn < 10; ++turn) {
    // Each task waits for the others, so the loop ends only if both workers come.
    std::latch all_here(3);
    pool.ParallelFor(3, [&](int64_t, int) { all_here.arrive_and_wait(); });
    EXPECT_TRUE(all_here.try_wait());
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
}

TEST(SharedPool, SurvivesTasksThatThrowTogether) {
  ThreadPool pool(3);
  OnThreads(2, [&](int) {
    for (int turn = 0; turn < 20; ++turn) {
      EXPECT_EQ(ErrorOf([&] { pool.ParallelFor(9, [](int64_t, int) { Fail("no"); }); }), "no");
      EXPECT_TRUE(FillsEverySlot(pool, 9));
    }
  });
}

TEST(SharedPool, MayEndAsSoonAsItsLoopHas) {
  OnThreads(3, [](int) {
    for (int turn = 0; turn < 15; ++turn) {
      ThreadPool pool(3);
      EXPECT_TRUE(FillsEverySlot(pool, 4));
    }
  });
}

}  // namespace
}  // namespace lampo
