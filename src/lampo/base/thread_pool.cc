#include "lampo/base/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include "lampo/base/cancellation.h"
#include "lampo/base/checked.h"
#include "lampo/base/cores.h"
#include "lampo/base/error.h"
#include "lampo/base/fork.h"

namespace lampo {
namespace {

// Long enough to bridge the serial nodes of a model, since waking a thread takes about 50 us.
constexpr auto kSpinTime = std::chrono::microseconds(1000);
constexpr int kSpinsPerYield = 256;

// Tasks may be too short to read a clock after each, so a loop checks no more often than this.
constexpr int64_t kMostChecksPerLoop = 256;

// Checks for cancellation between the tasks that a loop's caller runs. Workers have no scope, and
// need none: when the caller throws, they find no task left.
class TaskChecks {
 public:
  explicit TaskChecks(int64_t count)
      : scope_(count > 1 ? detail::Cancellation::Current() : nullptr),
        stride_(count / kMostChecksPerLoop + 1),
        left_(stride_) {}

  void BeforeTask() {
    if (scope_ == nullptr || left_-- > 0) return;
    left_ = stride_ - 1;
    detail::Cancellation::Check(scope_);
  }

 private:
  detail::Cancellation* scope_;
  int64_t stride_;
  int64_t left_;
};

// The flags that say which pools are in a loop. A fork clears them in the child, where the threads
// that would have done so are gone.
struct BusyFlags {
  std::mutex mutex;
  std::unordered_set<std::atomic<bool>*> all;
};

BusyFlags& TheBusyFlags() {
  // Never destroyed, since static objects may hold pools.
  static BusyFlags* const flags = new BusyFlags;
  return *flags;
}

[[maybe_unused]] const int kBusyFlagsCleared =
    pthread_atfork([] { TheBusyFlags().mutex.lock(); }, [] { TheBusyFlags().mutex.unlock(); },
                   [] {
                     for (std::atomic<bool>* busy : TheBusyFlags().all) *busy = false;
                     TheBusyFlags().mutex.unlock();
                   });

// One turn of a busy wait. Yielding now and then lets the awaited thread run when there are more
// threads than cores.
void Relax(int turn) {
  if (turn % kSpinsPerYield == 0) std::this_thread::yield();
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

// In a virtual machine an idle processor often looks busy to the scheduler, which then starts or
// wakes a worker on the caller's processor and takes tens of milliseconds to part the two. So
// workers are barred from that processor as they start and while they sleep, and are free
// otherwise.
class ThreadPool::Crew {
 public:
  explicit Crew(int size) : shares_(size) {
    threads_.reserve(size - 1);
    try {
      for (int worker = 1; worker < size; ++worker) {
        threads_.emplace_back([this, worker] { Serve(worker); });
        WhileAvoidingCpu(threads_.back().native_handle(), caller_cpu_, [] {});
      }
    } catch (const std::system_error&) {
      // The system refused a thread. Its share of each loop is taken by the others.
    }
  }

  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    stopping_ = true;
    Publish(0);
    for (std::thread& thread : threads_) thread.join();
  }

  bool lost_in_fork() const { return generation_ != detail::ForkGeneration(); }

  std::exception_ptr Run(int64_t count, FunctionRef<void(int64_t, int)> body) {
    const auto size = static_cast<int64_t>(shares_.size());
    int64_t begin = 0;
    for (int64_t i = 0; i < size; ++i) {
      Share& share = shares_[i];
      share.begin = begin;
      begin += count / size + (i < count % size ? 1 : 0);
      share.unclaimed.store(begin - share.begin, std::memory_order_relaxed);
      share.end.store(begin, std::memory_order_relaxed);
    }
    caller_cpu_.store(CurrentCpu(), std::memory_order_relaxed);
    body_ = &body;
    Publish(kOpen);
    Work(0, TaskChecks(count));
    // Every task is taken. Closing the loop means never waiting for a worker that is still asleep.
    state_.fetch_and(~kOpen);
    for (int turn = 1; (state_.load() & kMembers) != 0; ++turn) Relax(turn);
    return std::exchange(failure_, nullptr);
  }

 private:
  // state_ holds the loop's number, whether it may be joined, and the workers inside it.
  static constexpr uint64_t kMembers = 0xFFFF;
  static constexpr uint64_t kOpen = uint64_t{1} << 16;
  static constexpr int kLoopShift = 17;

  // Its owner takes tasks from the front and others from the back, so that the owner keeps a
  // contiguous run, whose data it has in its caches or has begun to fetch.
  struct alignas(64) Share {
    bool Claim() {
      return unclaimed.load(std::memory_order_relaxed) > 0 &&
             unclaimed.fetch_sub(1, std::memory_order_relaxed) > 0;
    }

    std::atomic<int64_t> unclaimed = 0;
    int64_t begin = 0;
    std::atomic<int64_t> end = 0;
  };

  void Publish(uint64_t flags) {
    state_.store((++loop_ << kLoopShift) | flags);
    if (sleepers_.load() > 0) {
      const std::lock_guard lock(mutex_);
      wake_.notify_all();
    }
  }

  void Serve(int worker) {
    uint64_t seen = 0;
    while (true) {
      uint64_t state = AwaitLoopAfter(seen);
      if (stopping_) return;
      while ((state & kOpen) != 0 && !state_.compare_exchange_weak(state, state + 1)) {
      }
      seen = state >> kLoopShift;
      if ((state & kOpen) != 0) {
        Work(worker, TaskChecks(0));
        state_.fetch_sub(1);
      }
    }
  }

  uint64_t AwaitLoopAfter(uint64_t seen) {
    uint64_t state = 0;
    const auto started = [&] {
      state = state_.load();
      return state >> kLoopShift != seen || stopping_;
    };
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    for (int turn = 1; !started(); ++turn) {
      Relax(turn);
      if (turn % kSpinsPerYield == 0 && std::chrono::steady_clock::now() > deadline) {
        WhileAvoidingCpu(pthread_self(), caller_cpu_.load(std::memory_order_relaxed), [&] {
          std::unique_lock lock(mutex_);
          ++sleepers_;
          wake_.wait(lock, started);
          --sleepers_;
        });
      }
    }
    return state;
  }

  void Work(int worker, TaskChecks checks) {
    const auto run = [&](int64_t task) {
      checks.BeforeTask();
      (*body_)(task, worker);
    };
    try {
      Share& own = shares_[worker];
      for (int64_t task = own.begin; own.Claim(); ++task) run(task);
      for (size_t i = 1; i < shares_.size(); ++i) {
        Share& other = shares_[(worker + i) % shares_.size()];
        while (other.Claim()) run(other.end.fetch_sub(1, std::memory_order_relaxed) - 1);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      for (Share& share : shares_) share.unclaimed.store(0, std::memory_order_relaxed);
    }
  }

  alignas(64) std::atomic<uint64_t> state_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> caller_cpu_ = CurrentCpu();
  const FunctionRef<void(int64_t, int)>* body_ = nullptr;
  uint64_t loop_ = 0;
  int generation_ = detail::ForkGeneration();
  std::vector<Share> shares_;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::thread> threads_;
};

ThreadPool::ThreadPool(int threads)
    : size_(threads == 0 ? std::min(AvailableCores(), kMaxThreads) : threads) {
  if (size_ < 1 || size_ > kMaxThreads) {
    Fail("the number of threads must be from 0 (all cores) to {}, but is {}", kMaxThreads, threads);
  }
  if (size_ == 1) return;
  const std::lock_guard lock(TheBusyFlags().mutex);
  TheBusyFlags().all.insert(&busy_);
}

ThreadPool::~ThreadPool() {
  if (size_ == 1) return;
  {
    const std::lock_guard lock(TheBusyFlags().mutex);
    TheBusyFlags().all.erase(&busy_);
  }
  // Threads lost in a fork cannot be joined, and may have held the crew's lock: abandon it.
  if (crew_ && crew_->lost_in_fork()) std::ignore = crew_.release();
}

ThreadPool& ThreadPool::Serial() {
  static ThreadPool pool(1);
  return pool;
}

void ThreadPool::ParallelFor(int64_t count, FunctionRef<void(int64_t, int)> body) {
  if (size_ == 1 || count <= 1 || busy_.exchange(true, std::memory_order_acquire)) {
    TaskChecks checks(count);
    for (int64_t task = 0; task < count; ++task) {
      checks.BeforeTask();
      body(task, 0);
    }
    return;
  }
  std::exception_ptr failure;
  try {
    if (crew_ && crew_->lost_in_fork()) std::ignore = crew_.release();
    if (!crew_) crew_ = std::make_unique<Crew>(size_);
    failure = crew_->Run(count, body);
  } catch (...) {
    failure = std::current_exception();
  }
  busy_.store(false, std::memory_order_release);
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::ParallelRanges(int64_t count, int64_t grain,
                                FunctionRef<void(int64_t, int64_t, int)> body) {
  if (count <= 0) return;
  grain = std::max<int64_t>(grain, 1);
  if (size_ == 1 || count <= grain) {
    body(0, count, 0);
    return;
  }
  // Several ranges for each worker let the others make up for one that is late or slow.
  constexpr int64_t kRangesPerWorker = 4;
  const int64_t length = RoundUp(DivideRoundUp(count, size_ * kRangesPerWorker), grain);
  ParallelFor(DivideRoundUp(count, length), [&](int64_t task, int worker) {
    body(task * length, std::min(count, (task + 1) * length), worker);
  });
}

}  // namespace lampo
