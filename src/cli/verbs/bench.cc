// `lampo bench`: how fast a model runs, how much memory it takes and where its time goes.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "cli/console.h"
#include "cli/json_text.h"
#include "cli/measure.h"
#include "cli/stopwatch.h"
#include "cli/table.h"
#include "cli/value_as_text.h"
#include "cli/verbs/verbs.h"
#include "cli/workload.h"
#include "lampo/builtins/builtins.h"
#include "lampo/cpu/targets.h"

namespace lampo::cli {
namespace {

// As many as fit on a screen below the other tables; --json has them all.
constexpr size_t kSlowestNodesShown = 15;

struct BenchSettings {
  WorkloadSettings workload{.make_up_inputs = true};
  Budget budget;
  bool seconds_given = false;
  bool profile = false;
  bool json = false;
};

struct BenchResult {
  double first_run_ms = 0;
  int64_t peak_memory_bytes = 0;
  Latency latency;
  std::optional<Profile> profile;
};

std::string InstructionSet() {
#if LAMPO_HAS_KERNELS
  return cpu::CurrentTarget();
#else
  return "none";
#endif
}

std::string ProfileAsText(const Profile& profile) {
  const auto ms = [](double seconds) { return Format("{:.4f}", seconds * 1000); };
  const auto share = [&](double part) { return Format("{:.1f}%", 100 * profile.Share(part)); };

  // The two cells for a speed, which are empty for what does no arithmetic.
  const auto speed = [&](double flops, double seconds) -> std::pair<std::string, std::string> {
    const double gflops = Gflops(flops, seconds);
    if (gflops == 0 || profile.peak_gflops == 0) return {};
    return {Format("{:.1f}", gflops), Format("{:.0f}%", 100 * gflops / profile.peak_gflops)};
  };

  std::vector<TableRow> operators = {{"operator", "nodes", "ms", "share", "GFLOP/s", "of peak"}};
  const auto add = [&](const OperatorProfile& sum) {
    const auto [gflops, of_peak] = speed(sum.flops, sum.seconds);
    operators.push_back(
        {sum.op, std::to_string(sum.count), ms(sum.seconds), share(sum.seconds), gflops, of_peak});
  };
  for (const OperatorProfile& sum : profile.operators) add(sum);
  add({"total", std::ssize(profile.nodes), profile.seconds, profile.flops});

  std::vector<NodeProfile> slowest = profile.nodes;
  std::sort(slowest.begin(), slowest.end(),
            [](const NodeProfile& a, const NodeProfile& b) { return a.seconds > b.seconds; });
  slowest.resize(std::min(slowest.size(), kSlowestNodesShown));
  std::vector<TableRow> nodes = {
      {"slowest nodes", "operator", "ms", "share", "GFLOP/s", "signature"}};
  for (const NodeProfile& node : slowest) {
    nodes.push_back({node.name, node.op, ms(node.seconds), share(node.seconds),
                     speed(static_cast<double>(node.flops), node.seconds).first, node.signature});
  }
  return Format("\n{}\n{}", FormatTable("lrrrrr", operators), FormatTable("llrrrl", nodes));
}

std::string BenchAsText(const BenchSettings& settings, const Workload& workload,
                        const BenchResult& result) {
  std::vector<TableRow> rows = {{"model", settings.workload.model},
                                {"instruction set", InstructionSet()},
                                {"threads", std::to_string(workload.session.threads())}};
  for (const auto& [name, value] : workload.feeds) {
    rows.push_back({"input", Format("{}: {}", name, DescribeAsText(value))});
  }
  const Latency& latency = result.latency;
  rows.push_back(
      {"first result",
       Format("{} (load {}, first run {})", FormatMs(workload.load_ms + result.first_run_ms),
              FormatMs(workload.load_ms), FormatMs(result.first_run_ms))});
  rows.push_back(
      {"latency", Format("{} (median of {} run{}; fastest {}, 90th percentile {})",
                         FormatMs(latency.median_ms), latency.runs, latency.runs == 1 ? "" : "s",
                         FormatMs(latency.fastest_ms), FormatMs(latency.p90_ms))});
  rows.push_back({"peak memory", FormatBytes(result.peak_memory_bytes) + " added"});
  if (result.profile && result.profile->peak_gflops > 0) {
    rows.push_back({"peak arithmetic", Format("{:.1f} GFLOP/s (measured, on as many threads)",
                                              result.profile->peak_gflops)});
  }
  return FormatTable("ll", rows) + (result.profile ? ProfileAsText(*result.profile) : "");
}

std::string ProfileAsJson(const Profile& profile) {
  std::vector<std::string> operators;
  operators.reserve(profile.operators.size());
  for (const OperatorProfile& sum : profile.operators) {
    operators.push_back(JsonObject({{"op", JsonString(sum.op)},
                                    {"count", std::to_string(sum.count)},
                                    {"ms", JsonNumber(sum.seconds * 1000)},
                                    {"share", JsonNumber(profile.Share(sum.seconds))},
                                    {"flops", JsonNumber(sum.flops)},
                                    {"gflops", JsonNumber(Gflops(sum.flops, sum.seconds))}}));
  }
  std::vector<std::string> nodes;
  nodes.reserve(profile.nodes.size());
  for (const NodeProfile& node : profile.nodes) {
    const auto flops = static_cast<double>(node.flops);
    nodes.push_back(JsonObject({{"name", JsonString(node.name)},
                                {"op", JsonString(node.op)},
                                {"signature", JsonString(node.signature)},
                                {"ms", JsonNumber(node.seconds * 1000)},
                                {"share", JsonNumber(profile.Share(node.seconds))},
                                {"flops", JsonNumber(flops)},
                                {"gflops", JsonNumber(Gflops(flops, node.seconds))}}));
  }
  return JsonObject({{"runs", std::to_string(profile.runs)},
                     {"peak_gflops", JsonNumber(profile.peak_gflops)},
                     {"operators", JsonList(operators)},
                     {"nodes", JsonList(nodes)}});
}

std::string BenchAsJson(const BenchSettings& settings, const Workload& workload,
                        const BenchResult& result) {
  const Latency& latency = result.latency;
  JsonMembers report = {
      {"model", JsonString(settings.workload.model)},
      {"version", JsonString(Version())},
      {"instruction_set", JsonString(InstructionSet())},
      {"threads", std::to_string(workload.session.threads())},
      {"inputs", InputsAsJson(workload)},
      {"load_ms", JsonNumber(workload.load_ms)},
      {"first_run_ms", JsonNumber(result.first_run_ms)},
      {"first_result_ms", JsonNumber(workload.load_ms + result.first_run_ms)},
      {"median_ms", JsonNumber(latency.median_ms)},
      {"fastest_ms", JsonNumber(latency.fastest_ms)},
      {"p90_ms", JsonNumber(latency.p90_ms)},
      {"runs", std::to_string(latency.runs)},
      {"peak_memory_bytes", std::to_string(result.peak_memory_bytes)},
  };
  if (result.profile) report.emplace_back("profile", ProfileAsJson(*result.profile));
  return JsonObject(report) + '\n';
}

void Bench(const BenchSettings& settings) {
  if (settings.seconds_given && settings.budget.runs) {
    throw UsageError("give --seconds or --runs, not both");
  }
  const int64_t resident_before = PeakResidentBytes();
  const Workload workload = LoadWorkload(settings.workload);
  BenchResult result;
  result.first_run_ms = MeasureLatency(workload, {.runs = 1}).median_ms;
  // A second run warms up. Memory is read before the measured ones, whose times take some too.
  workload.session.Run(workload.feeds);
  result.peak_memory_bytes = PeakResidentBytes() - resident_before;
  result.latency = MeasureLatency(workload, settings.budget);
  if (settings.profile) result.profile = MeasureProfile(workload, settings.budget);
  Print((settings.json ? BenchAsJson : BenchAsText)(settings, workload, result));
}

}  // namespace

Verb BenchVerb() {
  const auto settings = std::make_shared<BenchSettings>();
  std::vector<Option> options = WorkloadOptions(settings->workload);
  options.push_back(
      {"--seconds", "S", "How long to measure (default: 1)", [settings](const std::string& text) {
         settings->budget.seconds = ParseSeconds(text);
         settings->seconds_given = true;
       }});
  options.push_back(
      {"--runs", "N", "Measure this many runs instead",
       [settings](const std::string& text) { settings->budget.runs = ParseWholeNumber(text, 1); }});
  options.push_back(Flag("--profile", "Also give the time and GFLOP/s of each operator and node",
                         settings->profile));
  options.push_back(JsonFlag(settings->json));
  return {"bench", "Measure a model's speed and memory, on made-up or given inputs",
          "  lampo bench model.onnx\n"
          "  lampo bench model.onnx --dim batch=8 --dim seq=128 --threads 2 --profile",
          std::move(options), [settings] { Bench(*settings); }};
}

}  // namespace lampo::cli
