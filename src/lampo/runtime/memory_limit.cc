#include "lampo/runtime/memory_limit.h"

#include <algorithm>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/runtime/forecast.h"

namespace lampo {
namespace {

constexpr size_t kTensorsNamedInRefusal = 3;

[[noreturn]] void RefuseRun(const MemoryReport& report, int64_t limit) {
  const int64_t need = report.least_peak_bytes;
  std::string message = Format(
      "the run needs {}{} ({} bytes), but memory_limit is {} ({} bytes); the weights take {}",
      report.exact() ? "" : "at least ", FormatBytes(need), need, FormatBytes(limit), limit,
      FormatBytes(report.weights_bytes));
  std::vector<std::string> tensors;
  for (const LiveTensor& tensor : report.largest_tensors) {
    if (tensors.size() == kTensorsNamedInRefusal) break;
    tensors.push_back(
        Format("{} ({}, {})", Quote(tensor.name), tensor.type, FormatBytes(tensor.bytes)));
  }
  if (!tensors.empty()) message += ", and the largest tensors at the peak are " + Join(tensors);
  throw Error(ErrorKind::kOutOfMemory, std::move(message));
}

void RequireRoomForWeights(const Executable& executable, int64_t limit) {
  const int64_t weights = executable.weights_bytes();
  if (weights > limit) RefuseRun({.weights_bytes = weights, .least_peak_bytes = weights}, limit);
}

std::optional<MemoryReport> TryForecast(const Executable& executable,
                                        std::span<const std::optional<Shape>> shapes) {
  if (executable.planned() == nullptr) return std::nullopt;
  try {
    return ForecastMemory(*executable.planned(), executable.weights_bytes(), shapes,
                          ForecastDetail::kTotals);
  } catch (const Error& error) {
    // The run itself says which node cannot take these sizes.
    if (error.kind() != ErrorKind::kInvalidArgument) throw;
    return std::nullopt;
  }
}

}  // namespace

MemoryLimit::MemoryLimit(int64_t bytes) : bytes_(bytes) {
  if (bytes <= 0) Fail("memory_limit must be a positive number of bytes, but is {}", bytes);
}

std::shared_ptr<MemoryMeter> MemoryLimit::Admit(const std::shared_ptr<const Executable>& executable,
                                                std::span<const Value> inputs) {
  std::vector<std::optional<Shape>> shapes;
  shapes.reserve(inputs.size());
  for (const Value& input : inputs) {
    shapes.push_back(input.is_tensor() ? std::optional(input.tensor().shape()) : std::nullopt);
  }
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const Executable> last = executable_.lock();
  if (last != executable || shapes != shapes_) {
    const std::optional<MemoryReport> report = TryForecast(*executable, shapes);
    if (report && report->least_peak_bytes > bytes_) RefuseRun(*report, bytes_);
    RequireRoomForWeights(*executable, bytes_);
    // This run will not use that arena, so would not count it.
    if (last && (last != executable || !report)) last->ReleaseArenas();
    executable_ = executable;
    shapes_ = std::move(shapes);
    exact_ = report && report->exact();
  }
  return exact_ ? nullptr : NewMeter(*executable);
}

std::shared_ptr<MemoryMeter> MemoryLimit::NewMeter(const Executable& executable) const {
  RequireRoomForWeights(executable, bytes_);
  return std::make_shared<MemoryMeter>(bytes_, executable.weights_bytes());
}

}  // namespace lampo
