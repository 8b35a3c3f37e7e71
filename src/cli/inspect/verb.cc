// `lampo inspect`: what a model takes and gives, what it is made of and what a run will cost.
#include <sys/stat.h>

#include <memory>
#include <utility>

#include "cli/byte_size.h"
#include "cli/console.h"
#include "cli/dimensions.h"
#include "cli/inspect/inspection.h"
#include "cli/interrupts.h"
#include "cli/verbs/verbs.h"
#include "cli/workload.h"
#include "lampo/base/error.h"
#include "lampo/builtins/builtins.h"

namespace lampo::cli {
namespace {

struct InspectCommand {
  InspectSettings settings;
  std::optional<std::string> html;
  bool json = false;
};

bool AreOneFile(const std::string& a, const std::string& b) {
  struct stat first = {};
  struct stat second = {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void RunInspect(const InspectCommand& command) {
  const InspectSettings& settings = command.settings;
  if (settings.vary && !settings.fit_bytes) throw UsageError("--vary needs --fit");
  if (settings.vary && settings.dims.contains(*settings.vary)) {
    throw UsageError(Format("{} is given to both --dim and --vary", Quote(*settings.vary)));
  }
  if (command.html && AreOneFile(*command.html, settings.model)) {
    throw UsageError("--html names the model itself");
  }
  RegisterBuiltins();
  const Inspection inspection = Inspect(settings);
  if (command.html) {
    WriteUnlessInterrupted(*command.html, std::array{Bytes::Copy(InspectionAsHtml(inspection))});
  }
  Print(command.json ? InspectionAsJson(inspection) : InspectionAsText(inspection));
  // A size of 1 that nobody chose may well not suit the model, which is no failure.
  const bool asked_for_plan = inspection.defaulted.empty() || inspection.threads == 0;
  if (!inspection.memory && (asked_for_plan || settings.fit_bytes)) {
    Fail("{}: {}", settings.model, inspection.problem);
  }
  if (settings.fit_bytes && !inspection.fits) throw ReportedFailure();
}

}  // namespace

Verb InspectVerb() {
  const auto command = std::make_shared<InspectCommand>();
  InspectSettings& settings = command->settings;
  std::vector<Option> options = {
      {"MODEL", "", "The ONNX file", [&](const std::string& path) { settings.model = path; }},
      DimOption(settings.dims),
      ThreadsOption(settings.threads),
      {"--fit", "SIZE", "Tell whether the peak fits in this much memory, such as 512MB",
       [&](const std::string& text) { settings.fit_bytes = ParseByteSize(text); }},
      {"--vary", "NAME", "With --fit: find the largest size of this dimension that fits",
       [&](const std::string& name) { settings.vary = name; }},
      {"--html", "FILE", "Also write a page with the memory timeline and every node",
       [command](const std::string& path) { command->html = path; }},
      JsonFlag(command->json),
  };
  return {"inspect", "Show a model's inputs, outputs, operators, FLOPs and memory plan",
          "  lampo inspect model.onnx --dim batch=8 --dim seq=128 --html model.html\n"
          "  lampo inspect model.onnx --dim seq=512 --fit 512MB --vary batch",
          std::move(options), [command] { RunInspect(*command); }};
}

}  // namespace lampo::cli
