// `lampo extract`: cuts a part out of a model, or splits it into stages.
#include "lampo/edit/extract.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "cli/console.h"
#include "cli/dimensions.h"
#include "cli/interrupts.h"
#include "cli/json_text.h"
#include "cli/table.h"
#include "cli/verbs/verbs.h"
#include "lampo/base/error.h"
#include "lampo/base/paths.h"
#include "lampo/builtins/builtins.h"
#include "lampo/edit/split.h"
#include "lampo/proto/data_flow.h"
#include "lampo/proto/model_file.h"
#include "lampo/proto/wire.h"
#include "lampo/shapes/infer_model.h"

namespace lampo::cli {
namespace {

struct ExtractSettings {
  std::string source;
  std::string target;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  int parts = 0;
  DimSizes dims;
  bool json = false;
};

// A comma separates names, unless the whole is the name of a value.
std::vector<std::string> ValueNamesIn(const std::vector<std::string>& arguments,
                                      const GraphProto& graph) {
  std::vector<std::string> names;
  for (const std::string& argument : arguments) {
    bool whole = argument.find(',') == std::string::npos;
    if (!whole)
      detail::ForEachDefinedName(graph,
                                 [&](const std::string& name) { whole |= name == argument; });
    names.emplace_back();
    for (const char letter : argument) {
      if (letter == ',' && !whole) {
        names.emplace_back();
      } else {
        names.back() += letter;
      }
    }
  }
  return names;
}

std::vector<ModelStage> CutModel(ModelProto model, const ExtractSettings& settings) {
  if (!settings.inputs.empty() || !settings.outputs.empty()) {
    InferShapesModel(model, {.strict = false, .name_inputs = false});
    const GraphProto& graph = *model.graph;
    const auto outputs = settings.outputs.empty() ? detail::NamesOf(graph.output)
                                                  : ValueNamesIn(settings.outputs, graph);
    const auto inputs = settings.inputs.empty() ? FindNeededInputs(graph, outputs)
                                                : ValueNamesIn(settings.inputs, graph);
    model = ExtractModel(model, inputs, outputs);
  }
  if (settings.parts != 0) return SplitModel(std::move(model), settings.parts, settings.dims);
  std::vector<ModelStage> whole(1);
  whole[0].model = std::move(model);
  return whole;
}

// "stage.onnx" becomes "stage.2.onnx", with zeros in front so that the names sort in order.
std::string PathOfStage(std::string path, size_t index, size_t count) {
  const size_t name = path.size() - FileNameOf(path).size();
  const size_t dot = path.rfind('.');
  const std::string number = Format(".{:0{}}", index + 1, Format("{}", count).size());
  return path.insert(dot != std::string::npos && dot > name ? dot : path.size(), number);
}

std::string PortNamesAsJson(const Repeated<ValueInfoProto>& ports) {
  std::vector<std::string> names = detail::NamesOf(ports);
  for (std::string& name : names) name = JsonString(name);
  return JsonList(names);
}

void ExtractAndSave(const ExtractSettings& settings) {
  if (settings.inputs.empty() && settings.outputs.empty() && settings.parts == 0) {
    throw UsageError("say where to cut, with --inputs, --outputs or --parts");
  }
  if (!settings.dims.empty() && settings.parts == 0) throw UsageError("--dim needs --parts");
  RegisterBuiltins();
  ModelProto model = LoadModel(settings.source);
  const std::vector<ModelStage> stages = WithContext(
      [&] { return settings.source; }, [&] { return CutModel(std::move(model), settings); });

  std::vector<std::string> entries;
  std::vector<TableRow> rows = {{"file", "nodes", "inputs", "outputs", "size"}};
  if (settings.parts != 0) rows[0].insert(rows[0].end(), {"weights", "activations"});
  for (size_t i = 0; i < stages.size(); ++i) {
    const ModelStage& stage = stages[i];
    const GraphProto& graph = *stage.model.graph;
    const std::string path =
        settings.parts != 0 ? PathOfStage(settings.target, i, stages.size()) : settings.target;
    const size_t bytes = ByteSize(stage.model);
    SaveOptions options;
    if (bytes > kLargestProtobufMessage) options.external_data.emplace();
    const DeferredInterrupts interrupts;
    options.progress = [](uint64_t, uint64_t) { DeferredInterrupts::Check(); };
    for (const std::string& warning : SaveModel(stage.model, path, options).warnings) Tell(warning);

    JsonMembers entry = {{"path", JsonString(path)},
                         {"nodes", Format("{}", graph.node.size())},
                         {"inputs", PortNamesAsJson(graph.input)},
                         {"outputs", PortNamesAsJson(graph.output)},
                         {"bytes", Format("{}", bytes)}};
    rows.push_back({path, Format("{}", graph.node.size()), Format("{}", graph.input.size()),
                    Format("{}", graph.output.size()), FormatBytes(bytes)});
    if (settings.parts != 0) {
      entry.emplace_back("weight_bytes", Format("{}", stage.weight_bytes));
      entry.emplace_back("activation_bytes", Format("{}", stage.activation_bytes));
      rows.back().insert(rows.back().end(),
                         {FormatBytes(stage.weight_bytes), FormatBytes(stage.activation_bytes)});
    }
    entries.push_back(JsonObject(entry));
  }
  Print(settings.json ? JsonObject({{"parts", JsonList(entries)}}) + '\n'
                      : FormatTable(settings.parts != 0 ? "lrrrrrr" : "lrrrr", rows));
}

Option NamesOption(std::string flag, std::string help, std::vector<std::string>& names) {
  return {.names = std::move(flag),
          .value_name = "NAME",
          .help = std::move(help),
          .set = [&names](const std::string& name) { names.push_back(name); },
          .repeatable = true,
          .takes_several = true};
}

}  // namespace

Verb ExtractVerb() {
  const auto settings = std::make_shared<ExtractSettings>();
  std::vector<Option> options = {
      {"IN", "", "The ONNX file", [settings](const std::string& path) { settings->source = path; }},
      {"OUT", "", "The file to write; --parts puts a number before its extension",
       [settings](const std::string& path) { settings->target = path; }},
      NamesOption("--inputs", "The values to start from (default: the inputs that are needed)",
                  settings->inputs),
      NamesOption("--outputs", "The values to end at (default: the model's outputs)",
                  settings->outputs),
      {"--parts", "N", "Split into N stages of about equal memory, each feeding the next",
       [settings](const std::string& text) {
         settings->parts = static_cast<int>(ParseWholeNumber(text, 1, kMostStages));
       }},
      DimOption(settings->dims),
      JsonFlag(settings->json)};
  return {"extract", "Cut a part out of a model, or split it into stages",
          "  lampo extract model.onnx head.onnx --inputs features --outputs logits\n"
          "  lampo extract model.onnx stage.onnx --parts 4 --dim seq=512",
          std::move(options), [settings] { ExtractAndSave(*settings); }};
}

}  // namespace lampo::cli
