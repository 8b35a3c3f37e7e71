// Gives seeded mutations of model files to child processes, and counts those that crash or hang.
//
//   fuzz_mutations [--count N] [--seed N] [--memory-limit BYTES] [--findings FOLDER] FILE|FOLDER...
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "fuzz/exercise.h"
#include "fuzz/harness.h"
#include "fuzz/model_mutator.h"
#include "lampo/base/error.h"
#include "lampo/base/format.h"
#include "lampo/base/mapped_file.h"
#include "lampo/builtins/builtins.h"
#include "lampo/proto/model_file.h"
#include "lampo/proto/wire.h"

namespace lampo::fuzz {
namespace {

constexpr rlim_t kMostBytes = rlim_t{2} << 30;
// Processor time, so that a busy machine makes no hangs. The alarm catches a child that sleeps.
constexpr rlim_t kMostSeconds = 10;
constexpr unsigned kAlarmSeconds = 120;
// A child exits with this plus its Outcome; a sanitizer's report ends with 1.
constexpr int kFirstOutcomeStatus = 100;
// Raw data beyond this size is a weight, whose values change no decision.
constexpr size_t kLargestStructuralData = 256;

struct Settings {
  int64_t count = 1000;
  int64_t seed = 0;
  ExerciseLimits limits{.seconds_per_run = 2};
  std::string findings;
  std::vector<std::string> models;
};

// A model file, and the mutations of it that seeds stand for.
class Subject {
 public:
  explicit Subject(const std::string& path) : contents_(MapFile(path).view()) {
    model_ = LoadModelFromBytes(View());
    size_t at = 0;
    const auto skip = [&](const TensorProto& tensor) {
      if (tensor.raw_data->size() <= kLargestStructuralData) return;
      const size_t start = tensor.raw_data->data() - View().data();
      while (at < start) structure_.push_back(at++);
      at = start + tensor.raw_data->size();
    };
    for (const TensorProto& tensor : model_.graph->initializer) skip(tensor);
    while (at < contents_.size()) structure_.push_back(at++);
  }

  // Changes this object, so it is for a child process. One mutation in three is of the bytes.
  Outcome Try(uint64_t seed, const ExerciseLimits& limits, const std::string& save_as) {
    Random random(seed);
    const bool of_bytes = random.OneIn(3);
    of_bytes ? MutateBytes(random) : MutateModel(model_, random);
    if (!save_as.empty()) {
      std::ofstream(save_as) << (of_bytes ? contents_ : SerializeMessage(model_));
      return Outcome::kUnreadable;
    }
    if (of_bytes && !Accepts([&] { model_ = LoadModelFromBytes(View()); })) {
      return Outcome::kUnreadable;
    }
    return Exercise(std::move(model_), limits);
  }

 private:
  Bytes View() const { return {std::as_bytes(std::span(contents_)), owner_}; }

  void MutateBytes(Random& random) {
    static constexpr std::array<uint8_t, 5> kEdges = {0, 1, 0x7F, 0x80, 0xFF};
    do {
      const size_t at = random.Among(structure_);
      if (at >= contents_.size()) return;
      const int64_t way = random.Below(20);
      if (way == 0) {
        contents_.resize(at);
      } else if (way == 1) {
        contents_.erase(at, 1 + random.Below(8));
      } else if (way == 2) {
        contents_.insert(at, contents_.substr(at, 1 + random.Below(8)));
      } else {
        contents_[at] = static_cast<char>(way < 10   ? contents_[at] ^ 1 << random.Below(8)
                                          : way < 15 ? random.Among(kEdges)
                                                     : random.Below(256));
      }
    } while (random.OneIn(3));
  }

  std::string contents_;
  std::shared_ptr<const Storage> owner_ = std::make_shared<Storage>();  // so weights are not copied
  ModelProto model_;
  std::vector<size_t> structure_;  // the places of the bytes that are not weights
};

// Returns the status of a child that runs `body` under the caps.
int InChild(FunctionRef<Outcome()> body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  Require(child >= 0, "cannot start a process");
  if (child == 0) {
    const auto cap = [](auto resource, rlim_t most) {
      const rlimit limit = {most, most + 1};
      Require(setrlimit(resource, &limit) == 0, "cannot set a limit");
    };
    // AddressSanitizer reserves terabytes of addresses.
    if (!LAMPO_SANITIZE) cap(RLIMIT_AS, kMostBytes);
    cap(RLIMIT_CPU, kMostSeconds);
    alarm(kAlarmSeconds);
    _exit(kFirstOutcomeStatus + static_cast<int>(body()));
  }
  int status = 0;
  Require(waitpid(child, &status, 0) == child, "cannot wait for a process");
  return status;
}

Settings ReadSettings(const std::vector<std::string>& words) {
  Settings settings;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--count") {
      settings.count = std::stoll(words.at(++i));
    } else if (words[i] == "--seed") {
      settings.seed = std::stoll(words.at(++i));
    } else if (words[i] == "--memory-limit") {
      settings.limits.memory_limit = std::stoll(words.at(++i));
    } else if (words[i] == "--findings") {
      std::filesystem::create_directories(settings.findings = words.at(++i));
    } else if (std::filesystem::is_directory(words[i])) {
      for (const auto& file : std::filesystem::directory_iterator(words[i])) {
        settings.models.push_back(file.path());
      }
    } else {
      settings.models.push_back(words[i]);
    }
  }
  std::sort(settings.models.begin(), settings.models.end());
  return settings;
}

// The models take turns: mutation i is of model i modulo their number.
bool AllSurvive(const Settings& settings) {
  std::array<int64_t, static_cast<int>(Outcome::kRan) + 1> outcomes = {};
  int64_t crashes = 0;
  int64_t hangs = 0;
  const int64_t models = std::ssize(settings.models);
  for (int64_t first = 0; first < std::min(models, settings.count); ++first) {
    const std::filesystem::path path = settings.models[first];
    Subject subject(path);
    for (int64_t i = first; i < settings.count; i += models) {
      const int64_t seed = settings.seed + i;
      const int status = InChild([&] { return subject.Try(seed, settings.limits, ""); });
      if (WIFEXITED(status) && WEXITSTATUS(status) >= kFirstOutcomeStatus) {
        ++outcomes.at(WEXITSTATUS(status) - kFirstOutcomeStatus);
        continue;
      }
      const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
      const bool hung = signal == SIGXCPU || signal == SIGALRM;
      ++(hung ? hangs : crashes);
      const std::string name =
          Format("{}-{}-{}.onnx", hung ? "hang" : "crash", path.stem().string(), seed);
      std::puts(Format("{}: signal {}, seed {} of {}", name, signal, seed, path.string()).c_str());
      if (settings.findings.empty()) continue;
      InChild([&] { return subject.Try(seed, {}, settings.findings + "/" + name); });
    }
  }
  std::puts(Format("{} mutations of {} models: {} crashes, {} hangs; {} unreadable, {} not opened, "
                   "{} runs refused, {} runs timed out, {} ran",
                   settings.count, models, crashes, hangs, outcomes[0], outcomes[1], outcomes[2],
                   outcomes[3], outcomes[4])
                .c_str());
  // If none runs, the mutations never reach the kernels.
  return crashes + hangs == 0 && outcomes.back() > 0;
}

}  // namespace
}  // namespace lampo::fuzz

int main(int argc, char** argv) {
  lampo::RegisterBuiltins();
  try {
    return lampo::fuzz::AllSurvive(lampo::fuzz::ReadSettings({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const lampo::Error& error) {
    std::fprintf(stderr, "fuzz_mutations: %s\n", error.what());
    return 2;
  }
}
