#include "tests/concurrency/models.h"
#include "tests/concurrency/threads.h"
#include "tests/support/errors.h"
#include "tests/support/temp_folder.h"

namespace lampo {
namespace {

TEST(SharedSession, GivesEachThreadItsOwnResults) {
  for (const bool reference : {false, true}) {
    const Session session(ProductModel(), {.intra_op_num_threads = 2, .reference = reference});
    OnThreads(4, [&](int thread) {
      EXPECT_TRUE(RunsRight(session, 128, thread));  // enough for the pool
      for (int turn = 0; turn < 20; ++turn) {
        EXPECT_TRUE(RunsRight(session, (thread + turn) % 5, thread * 100 + turn));
      }
    });
  }
}

TEST(SharedSession, CompilesAndDropsVariantsWhileOthersRunThem) {
  const Session session(ProductModel(), {.intra_op_num_threads = 2});
  const Feeds feeds = {{"x", Filled(1, 1)}};
  OnThreads(4, [&](int thread) {
    for (int turn = 0; turn < 6; ++turn) {
      EXPECT_TRUE(RunsRight(session, 2, turn, (thread + turn) % 4));
      // One variant more than a session keeps.
      EXPECT_EQ(session.Run(feeds, {"a", "p"})[1].tensor().Data<float>()[0], kWidth);
      EXPECT_GT(session.memory_usage().weights_bytes, 0);
    }
  });
}

TEST(SharedSession, KeepsItsLimitAndItsTraceAndOutlivesFailedRuns) {
  const TempFolder folder;
  const Session session(ProductModel(), {.memory_limit = 1 << 17,
                                         .enable_profiling = true,
                                         .profile_file_prefix = folder.path() + "/trace"});
  const Feeds too_large = {{"x", Filled(1024, 1)}};
  OnThreads(4, [&](int thread) {
    for (int turn = 0; turn < 6; ++turn) {
      EXPECT_TRUE(RunsRight(session, 1 + thread, turn));
      EXPECT_THAT(ErrorOf([&] { session.Run(too_large); }), HasSubstr("memory_limit"));
      if (turn == 4) {
        EXPECT_THAT(session.EndProfiling(), HasSubstr("trace"));
      }
    }
  });
}

TEST(SharedSession, RunsASubgraphOnManyThreads) {
  const Session session(EmptyLoopModel());
  OnThreads(4, [&](int) { EXPECT_EQ(session.Run(LoopFeeds(50))[0].tensor().Data<float>()[0], 7); });
}

TEST(ManySessions, AreMadeFromOneModelWhileOperatorsAreRegistered) {
  const ModelProto model = ProductModel();
  OnThreads(4, [&](int thread) {
    for (int turn = 0; turn < 3; ++turn) {
      if (thread == 0) RegisterBuiltins();
      EXPECT_TRUE(RunsRight(Session(model), 2, turn));
    }
  });
}

TEST(ManySessions, ShareOneEntryOfTheCache) {
  const TempFolder folder;
  const ModelProto model = ProductModel();
  OnThreads(4, [&](int thread) {
    for (const bool written : {false, true}) {
      const Session session(model, {.cache_dir = folder.path()});
      EXPECT_TRUE(RunsRight(session, 2, thread));
      EXPECT_NE(session.cache_status().state, CacheStatus::State::kFailed);
      if (written) {
        EXPECT_EQ(session.cache_status().state, CacheStatus::State::kLoaded);
      }
    }
  });
}

}  // namespace
}  // namespace lampo
