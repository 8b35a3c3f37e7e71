// The inside of a Session, for what runs its model with a frame of its own.
#pragma once

#include <memory>
#include <string>

#include "lampo/base/function_ref.h"
#include "lampo/base/memory_meter.h"
#include "lampo/runtime/executable.h"
#include "lampo/runtime/feeds.h"
#include "lampo/runtime/session.h"

namespace lampo::detail {

/// Safe to use from many threads. The session must outlive it, but may be moved.
class SessionParts {
 public:
  explicit SessionParts(const Session& session) : impl_(*session.impl_) {}

  const std::vector<ValueInfo>& inputs() const;
  const std::vector<ValueInfo>& outputs() const;
  const CompileContext& context() const;
  const FeedChecker& checker() const;
  /// The model as compiled for ordinary runs.
  const Executable& usual() const;

  /// The model as compiled after `edit`. It is one of the session's variants, so an edit with the
  /// same `key` may not be made again.
  std::shared_ptr<const Executable> Edited(const std::string& key, bool share_symbols,
                                           FunctionRef<void(Graph&)> edit) const;

  /// A meter that holds allocations to what the memory limit leaves beside the weights; null if
  /// there is no limit. Throws kOutOfMemory if the weights alone pass it.
  std::shared_ptr<MemoryMeter> NewMeter() const;

  /// Calls `body`, and puts the model's path in front of any error.
  void InModel(FunctionRef<void()> body) const;
  /// Likewise, as one run of the session: with its seed and trace, and under the options' limits.
  void AsRun(const RunOptions& options, FunctionRef<void(const RunOptions&)> run) const;
  /// Session::Run, from inside AsRun.
  std::vector<Value> Run(const Feeds& feeds, const std::vector<std::string>& names,
                         const RunOptions& options) const;

 private:
  Session::Impl& impl_;
};

/// Copies the results that share memory with anything else, since callers may write to them.
void MakeExclusive(std::vector<Value>& results);

}  // namespace lampo::detail
