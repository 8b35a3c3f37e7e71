// Values that a model hands from each run to the next, such as a decoder's key-value cache.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lampo/runtime/session.h"

namespace lampo {

/// Runs a session with some of its outputs bound to the next run's inputs. An output that is its
/// input with more positions, by a Concat or an attention operator, grows where it lies. The
/// others alternate between two buffers.
///
/// One thread uses a state at a time; a session may have any number, and must outlive them.
class State {
 public:
  /// For each kept input, the output that gives its next value.
  using Bindings = std::map<std::string, std::string>;

  /// Without `bindings`, it binds each "past" input to its "present" output, and throws if the
  /// model has none.
  explicit State(const Session& session, const Bindings& bindings = {});
  State(State&& other) noexcept;
  State& operator=(State&& other) noexcept;
  ~State();

  Bindings bindings() const;
  /// Whether the value of this kept input grows without being copied.
  bool grows_in_place(const std::string& input) const;

  /// As Session::Run, on the inputs that are not kept. With no `names` it returns the outputs that
  /// are not bound. If it throws, the state is as it was.
  ///
  /// A kept input that has no value yet starts as zeros, with no positions along an axis that
  /// grows, and with its other sizes taken from the feeds.
  std::vector<Value> Run(const Feeds& feeds, const std::vector<std::string>& names = {},
                         const RunOptions& options = {});

  /// A copy of the value that a kept input will have in the next run. Throws if it has none yet.
  Tensor Get(const std::string& input) const;
  void Set(const std::string& input, const Tensor& value);
  /// Forgets all values, and keeps their memory.
  void Reset();
  /// Makes room for this many positions at the next run, so that no cache moves until then.
  void Reserve(int64_t positions);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace lampo
