// `lampo run`: runs a model once, and prints or saves its outputs.
#include <cmath>
#include <memory>
#include <optional>

#include "cli/console.h"
#include "cli/elements.h"
#include "cli/output_file.h"
#include "cli/stopwatch.h"
#include "cli/value_as_json.h"
#include "cli/value_as_text.h"
#include "cli/verbs/verbs.h"
#include "cli/workload.h"

namespace lampo::cli {
namespace {

// The predictions for this many rows still fit on a line.
constexpr int64_t kMostRowsWithPredictions = 20;

struct RunSettings {
  WorkloadSettings workload;
  std::optional<std::string> output;
  RunOptions run;
  bool json = false;
};

struct RunResult {
  std::vector<Value> values;
  double run_ms = 0;
};

std::string IndexOfLargest(const Tensor& scores, int64_t row) {
  const int64_t first = row * scores.dim(1);
  int64_t best = 0;
  for (int64_t column = 0; column < scores.dim(1); ++column) {
    const double score = NumberAt(scores, first + column);
    if (std::isnan(score)) return "nan";
    if (score > NumberAt(scores, first + best)) best = column;
  }
  return std::to_string(best);
}

// A line with the classes that a matrix of scores predicts; empty for any other value.
std::string PredictionsAsText(const Value& value) {
  const Tensor& scores = value.tensor();
  if (!IsFloat(scores.dtype()) || scores.rank() != 2 || scores.dim(1) < 2 || scores.dim(0) == 0 ||
      scores.dim(0) > kMostRowsWithPredictions) {
    return "";
  }
  std::string line = "index of the largest in each row:";
  for (int64_t row = 0; row < scores.dim(0); ++row) line += ' ' + IndexOfLargest(scores, row);
  return line + '\n';
}

std::string RunAsText(const Workload& workload, const RunResult& result) {
  std::string text;
  for (size_t i = 0; i < result.values.size(); ++i) {
    const Value& value = result.values[i];
    text += Format("{}: {}\n{}{}\n", Harmless(workload.session.outputs()[i].name),
                   DescribeAsText(value), ValueAsText(value), PredictionsAsText(value));
  }
  return text +
         Format("loaded in {}, ran in {}\n", FormatMs(workload.load_ms), FormatMs(result.run_ms));
}

std::string RunAsJson(const RunSettings& settings, const Workload& workload,
                      const RunResult& result) {
  std::vector<std::string> outputs;
  for (size_t i = 0; i < result.values.size(); ++i) {
    JsonMembers output = DescribeAsJson(workload.session.outputs()[i].name, result.values[i]);
    if (!settings.output) output.emplace_back("values", ValueAsJson(result.values[i]));
    outputs.push_back(JsonObject(output));
  }
  return JsonObject({{"model", JsonString(settings.workload.model)},
                     {"threads", std::to_string(workload.session.threads())},
                     {"inputs", InputsAsJson(workload)},
                     {"outputs", JsonList(outputs)},
                     {"load_ms", JsonNumber(workload.load_ms)},
                     {"run_ms", JsonNumber(result.run_ms)}}) +
         '\n';
}

void Run(const RunSettings& settings) {
  const WorkloadSettings& wanted = settings.workload;
  if (!wanted.make_up_inputs && (!wanted.dims.empty() || wanted.seed)) {
    throw UsageError("--dim and --seed are for made-up inputs, so they need --random");
  }
  std::optional<OutputFile> file;
  if (settings.output) file.emplace(*settings.output);
  const Workload workload = LoadWorkload(wanted);
  if (file) file->RequireRoomFor(workload.session.outputs());

  const Stopwatch stopwatch;
  const RunResult result{workload.session.Run(workload.feeds, {}, settings.run),
                         stopwatch.ElapsedMs()};
  if (file) file->Write(workload.session.outputs(), result.values);
  Print(settings.json ? RunAsJson(settings, workload, result) : RunAsText(workload, result));
}

}  // namespace

Verb RunVerb() {
  const auto settings = std::make_shared<RunSettings>();
  std::vector<Option> options = WorkloadOptions(settings->workload);
  options.push_back(
      Flag("--random", "Make up the inputs that are not given", settings->workload.make_up_inputs));
  options.push_back({"-o,--output", "FILE", "Save the outputs as .npz, .npy, .pb, .json or .csv",
                     [settings](const std::string& path) { settings->output = path; }});
  options.push_back(
      {"--timeout", "SECONDS", "Fail if the run takes longer; loading is not counted",
       [settings](const std::string& text) { settings->run.timeout.emplace(ParseSeconds(text)); }});
  options.push_back(JsonFlag(settings->json));
  return {"run", "Run a model once, and print or save its outputs",
          "  lampo run model.onnx --input x=x.npy --input mask=mask.json\n"
          "  lampo run model.onnx --input inputs.npz --output outputs.npz\n"
          "  lampo run model.onnx --random --dim seq=128",
          std::move(options), [settings] { Run(*settings); }};
}

}  // namespace lampo::cli
