#include "cli/interrupts.h"

#include <algorithm>
#include <csignal>
#include <optional>

#include "lampo/base/atomic_file.h"
#include "lampo/base/error.h"

namespace lampo::cli {
namespace {

constexpr std::array kStoppingSignals = {SIGINT, SIGTERM};
constexpr size_t kBytesBetweenChecks = size_t{16} << 20;

volatile std::sig_atomic_t stopping_signal = 0;

void NoteSignal(int received) {
  stopping_signal = received;
  std::signal(received, SIG_DFL);
}

}  // namespace

DeferredInterrupts::DeferredInterrupts() {
  for (size_t i = 0; i < earlier_.size(); ++i) {
    earlier_[i] = std::signal(kStoppingSignals[i], NoteSignal);
    if (earlier_[i] == SIG_IGN) std::signal(kStoppingSignals[i], SIG_IGN);
  }
}

DeferredInterrupts::~DeferredInterrupts() {
  for (size_t i = 0; i < earlier_.size(); ++i) std::signal(kStoppingSignals[i], earlier_[i]);
  if (stopping_signal != 0) std::raise(stopping_signal);
}

void DeferredInterrupts::Check() {
  if (stopping_signal != 0) Fail(ErrorKind::kCancelled, "interrupted");
}

void WriteUnlessInterrupted(const std::string& path, std::span<const Bytes> pieces) {
  // Declared first, so that the temporary file is gone when the signal is obeyed.
  std::optional<DeferredInterrupts> interrupts;
  AtomicFile file(path);
  if (!file.is_direct()) interrupts.emplace();  // a pipe may block for ever, and leaves nothing
  for (const Bytes& piece : pieces) {
    for (std::span<const std::byte> rest = piece.span(); !rest.empty();) {
      const size_t count = std::min(rest.size(), kBytesBetweenChecks);
      file.Write(rest.first(count));
      rest = rest.subspan(count);
      DeferredInterrupts::Check();
    }
  }
  file.Commit();
}

}  // namespace lampo::cli
