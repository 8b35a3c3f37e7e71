// `lampo convert`: writes a model in another form.
#include <memory>
#include <optional>

#include "cli/console.h"
#include "cli/interrupts.h"
#include "cli/json_text.h"
#include "cli/progress_bar.h"
#include "cli/stopwatch.h"
#include "cli/verbs/verbs.h"
#include "lampo/base/error.h"
#include "lampo/base/paths.h"
#include "lampo/builtins/builtins.h"
#include "lampo/op/schema_guard.h"
#include "lampo/precision/convert_precision.h"
#include "lampo/proto/model_file.h"
#include "lampo/proto/wire.h"

namespace lampo::cli {
namespace {

struct ConvertSettings {
  std::string input;
  std::string output;
  LoadOptions load;
  SaveOptions save;
  ExternalDataOptions data;
  std::optional<DataType> precision;
  bool external_data = false;  // which any option about it implies
  bool single_file = false;
  bool json = false;
};

SaveReport SaveShowingProgress(const ModelProto& model, const std::string& path,
                               SaveOptions options) {
  const DeferredInterrupts interrupts;
  ProgressBar bar("writing");
  options.progress = [&](uint64_t done, uint64_t total) {
    DeferredInterrupts::Check();
    bar.Show(done, total);
  };
  return SaveModel(model, path, options);
}

std::string ConversionAsJson(const ConvertSettings& settings, FileFormat format,
                             const SaveReport& report, double ms) {
  std::vector<std::string> files;
  files.reserve(report.files.size());
  for (const auto& [path, size] : report.files) {
    files.push_back(JsonObject({{"path", JsonString(path)}, {"bytes", std::to_string(size)}}));
  }
  std::vector<std::string> warnings;
  warnings.reserve(report.warnings.size());
  for (const std::string& warning : report.warnings) warnings.push_back(JsonString(warning));
  return JsonObject({{"model", JsonString(settings.input)},
                     {"format", JsonString(ToString(format))},
                     {"files", JsonList(files)},
                     {"warnings", JsonList(warnings)},
                     {"ms", JsonNumber(ms)}}) +
         '\n';
}

std::string ConversionAsText(const SaveReport& report, double ms) {
  const auto& files = report.files;
  long long data_size = 0;
  for (size_t i = 1; i < files.size(); ++i) data_size += static_cast<long long>(files[i].size);
  std::string text = Format("wrote {} ({})", Harmless(files[0].path),
                            FormatBytes(static_cast<long long>(files[0].size)));
  if (files.size() > 1) {
    const std::string data =
        files.size() == 2 ? Harmless(files[1].path) : Format("{} data files", files.size() - 1);
    text += Format(" and {} ({})", data, FormatBytes(data_size));
  }
  return Format("{} in {}\n", text, FormatMs(ms));
}

void Convert(const ConvertSettings& settings) {
  if (settings.single_file && settings.external_data) {
    throw UsageError("--single-file cannot go with the options for external data");
  }
  if (settings.data.one_file_per_tensor && !settings.data.location.empty()) {
    throw UsageError("--location cannot go with --file-per-tensor");
  }
  const bool to_standard_output = NamedDescriptor(FollowLinks(settings.output)) == 1;
  if (to_standard_output && settings.json) {
    throw UsageError("--json needs standard output, which the model is written to");
  }
  const Stopwatch stopwatch;
  ModelProto model = LoadModel(settings.input, settings.load);
  std::vector<std::string> warnings;
  if (settings.precision) {
    RegisterBuiltins();
    model = WithContext(
        [&] { return settings.input; },
        [&] { return ConvertPrecision(std::move(model), *settings.precision, {&warnings}); });
  }

  SaveOptions options = settings.save;
  const FileFormat format = options.format.value_or(FormatOfPath(settings.output));
  if (settings.external_data) {
    options.external_data = settings.data;
  } else if (!settings.single_file && !to_standard_output &&
             ByteSize(model) > kLargestProtobufMessage) {
    options.external_data = {.attributes = true};  // or no other program could read it
  }
  SaveReport report = SaveShowingProgress(model, settings.output, options);
  report.warnings.insert(report.warnings.begin(), warnings.begin(), warnings.end());

  for (const std::string& warning : report.warnings) Tell("warning: " + warning);
  if (to_standard_output) return;
  const double ms = stopwatch.ElapsedMs();
  Print(settings.json ? ConversionAsJson(settings, format, report, ms)
                      : ConversionAsText(report, ms));
}

Option FormatOption(std::string name, std::string_view file, std::optional<FileFormat>& target) {
  return {std::move(name), "FORMAT",
          Format("protobuf, onnxtxt, textproto or json; by default {}'s extension says", file),
          [&target](const std::string& value) {
            try {
              target = FormatNamed(value);
            } catch (const Error& error) {
              throw UsageError(error.what());
            }
          }};
}

Option PrecisionOption(std::optional<DataType>& target) {
  return {"--precision", "TYPE", "float16 or bfloat16: write a model of mixed precision",
          [&target](const std::string& value) {
            try {
              target = AutocastTypeNamed(value);
            } catch (const Error& error) {
              throw UsageError(error.what());
            }
          }};
}

}  // namespace

Verb ConvertVerb() {
  const auto settings = std::make_shared<ConvertSettings>();
  const auto data = [settings]() -> ExternalDataOptions& {
    settings->external_data = true;
    return settings->data;
  };
  using Text = const std::string&;
  std::vector<Option> options = {
      {"IN", "", "The model to read", [settings](Text path) { settings->input = path; }},
      {"OUT", "", "The file to write, which may be IN",
       [settings](Text path) { settings->output = path; }},
      FormatOption("--from", "IN", settings->load.format),
      FormatOption("--to", "OUT", settings->save.format),
      PrecisionOption(settings->precision),
      Flag("--external-data", "Put the weights in a file beside OUT; the default past 2 GiB",
           settings->external_data),
      {"--location", "NAME", "The name of that file; by default OUT's, with .data added",
       [data](Text name) { data().location = name; }},
      {"--file-per-tensor", "", "Give each tensor a data file of its own",
       [data](Text) { data().one_file_per_tensor = true; }},
      {"--size-threshold", "BYTES", "Keep smaller tensors in OUT; 1024 by default",
       [data](Text bytes) { data().size_threshold = ParseWholeNumber(bytes, 0); }},
      {"--attributes", "", "Move the tensors in attributes too, such as a Constant's",
       [data](Text) { data().attributes = true; }},
      Flag("--single-file", "Keep the weights in OUT, whatever its size", settings->single_file),
      JsonFlag(settings->json)};
  return {"convert", "Write a model in another form: binary or text, external data, 16-bit weights",
          "  lampo convert model.onnx model.onnxtxt\n"
          "  lampo convert model.onnx half.onnx --precision float16\n"
          "  lampo convert model.onnx split.onnx --external-data\n"
          "  lampo convert split.onnx whole.onnx --single-file",
          std::move(options), [settings] { Convert(*settings); }};
}

}  // namespace lampo::cli
