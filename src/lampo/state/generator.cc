#include "lampo/state/generator.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/state/decoder_ports.h"
#include "lampo/state/sampler.h"
#include "lampo/tensor/convert.h"

namespace lampo {
namespace {

using Role = detail::DecoderPorts::Role;

// A caller who will stop by itself may ask for billions of tokens. Past this many, the caches move
// each time that they double.
constexpr int64_t kMostTokensReserved = 16384;

}  // namespace

class Generator::Impl {
 public:
  Impl(const detail::SessionParts& parts, std::span<const int64_t> prompt,
       const GenerateOptions& options)
      : session(parts),
        sampler_(options),
        stop_tokens_(options.stop_tokens),
        left_(options.max_new_tokens),
        unread_(prompt.begin(), prompt.end()),
        ports_(parts),
        inputs_(parts.inputs().size()),
        memory_(ports_.fed.size()) {
    if (left_ < 0) Fail("max_new_tokens is {}, but cannot be negative", left_);
    if (prompt.empty()) Fail("the prompt is empty, but needs at least one token");
    CheckTokens(prompt, "the prompt");
    CheckTokens(stop_tokens_, "stop_tokens");
    reserved_ = std::ssize(prompt) + std::clamp<int64_t>(left_ - 1, 0, kMostTokensReserved);
    runner_ = std::make_unique<detail::StateRunner>(parts, ports_.links, ports_.form);
    runner_->Reserve(reserved_);
    for (size_t link = 0; link < ports_.empty_shapes.size(); ++link) {
      const DataType dtype = parts.inputs()[ports_.links[link].input].info.dtype();
      runner_->Set(link, Tensor::Zeros(dtype, ports_.empty_shapes[link]));
    }
  }

  bool ended() const { return left_ == 0; }

  int64_t Next(const RunOptions& options) {
    while (!unread_.empty()) Read(ports_.one_at_a_time ? 1 : std::ssize(unread_), options);
    const int64_t token = sampler_.Pick(LastLogits());
    unread_.push_back(token);
    const bool stops = std::count(stop_tokens_.begin(), stop_tokens_.end(), token) > 0;
    left_ = stops ? 0 : left_ - 1;
    if (ended()) runner_.reset();  // the cache is most of the memory
    return token;
  }

  detail::SessionParts session;

 private:
  void CheckTokens(std::span<const int64_t> tokens, std::string_view place) const {
    const int64_t last = ports_.vocabulary.value_or(int64_t{INT32_MAX} + 1) - 1;
    for (const int64_t token : tokens) {
      if (token < 0 || token > last)
        Fail("{} has the token {}, but the model's are from 0 to {}", place, token, last);
    }
  }

  // Runs the model on the first tokens of those unread.
  void Read(int64_t count, const RunOptions& options) {
    for (size_t i = 0; i < ports_.fed.size(); ++i) Fill(ports_.fed[i], count, memory_[i]);
    try {
      // The planned form has only the branch for a model with a past.
      const bool planned = !ports_.form.true_input || length_ > 0;
      if (!planned || !runner_->RunPlanned(inputs_, options)) {
        Feeds feeds;
        for (const auto& fed : ports_.fed)
          feeds.emplace_back(session.inputs()[fed.input].name, inputs_[fed.input]);
        runner_->RunCopying(std::move(feeds), {}, options);
      }
    } catch (Error& error) {
      if (error.kind() == ErrorKind::kInvalidArgument) {
        error.AddContext(Format("the model cannot take a sequence of {} tokens", length_ + count));
      } else if (error.kind() == ErrorKind::kOutOfMemory) {
        error.AddContext(Format("a sequence of {} tokens, with room for {}, does not fit",
                                length_ + count, std::max(reserved_, length_ + count)));
      }
      throw;
    }
    length_ += count;
    unread_.erase(unread_.begin(), unread_.begin() + count);
  }

  // Gives an input its value for the next `count` tokens.
  void Fill(const detail::DecoderPorts::Fed& fed, int64_t count, Buffer& memory) {
    const bool is_mask = fed.role == Role::kMask;
    const bool by_token = fed.role == Role::kTokens || fed.role == Role::kPositions;
    const int64_t size = is_mask ? length_ + count : by_token ? count : 1;
    const DataType dtype = session.inputs()[fed.input].info.dtype();
    const int64_t width = ElementSize(dtype);
    int64_t kept = is_mask ? length_ : 0;
    if (memory.size < size * width) {
      memory = AllocateBuffer(
          std::max({size * width, 2 * memory.size, is_mask ? reserved_ * width : 0}));
      kept = 0;
    }
    for (int64_t i = kept; i < size; ++i) {
      int64_t value = 1;
      if (fed.role == Role::kTokens) value = unread_[i];
      if (fed.role == Role::kPositions) value = length_ + i;
      if (fed.role == Role::kHasPast) value = length_ > 0 ? 1 : 0;
      ConvertElements(kInt64, &value, dtype, memory.data + i * width, 1);
    }
    Shape shape(fed.rank, 1);
    if (fed.rank > 0) shape.back() = size;
    inputs_[fed.input].tensor() = Tensor::Wrap(dtype, shape, memory.data, memory.owner);
  }

  std::span<const float> LastLogits() {
    const Tensor& logits = runner_->held(ports_.links.size() - 1).seen();
    if (logits.rank() == 0 || logits.size() == 0) Fail("the logits are {}", logits);
    const int64_t count = logits.dim(-1);
    if (logits.dtype() == kFloat32) return logits.Span<float>().last(count);
    widened_.resize(count);
    const std::byte* row = logits.bytes() + (logits.size() - count) * ElementSize(logits.dtype());
    ConvertElements(logits.dtype(), row, kFloat32, widened_.data(), count);
    return widened_;
  }

  detail::Sampler sampler_;
  std::vector<int64_t> stop_tokens_;
  int64_t left_;
  /// The tokens after the `length_` that are in the cache.
  std::vector<int64_t> unread_;
  int64_t length_ = 0;
  int64_t reserved_ = 0;

  detail::DecoderPorts ports_;
  std::unique_ptr<detail::StateRunner> runner_;
  std::vector<Value> inputs_;
  /// For each of the inputs that are fed.
  std::vector<Buffer> memory_;
  std::vector<float> widened_;
};

Generator::Generator(const Session& session, std::span<const int64_t> input_ids,
                     const GenerateOptions& options) {
  const detail::SessionParts parts(session);
  parts.InModel([&] { impl_ = std::make_unique<Impl>(parts, input_ids, options); });
}

Generator::Generator(Generator&& other) noexcept = default;
Generator& Generator::operator=(Generator&& other) noexcept = default;
Generator::~Generator() = default;

std::optional<int64_t> Generator::Next(const RunOptions& options) {
  std::optional<int64_t> token;
  if (!impl_->ended())
    impl_->session.AsRun(options, [&](const RunOptions& own) { token = impl_->Next(own); });
  return token;
}

std::vector<int64_t> Generate(const Session& session, std::span<const int64_t> input_ids,
                              const GenerateOptions& options,
                              const std::function<bool(int64_t)>& on_token) {
  Generator generator(session, input_ids, options);
  std::vector<int64_t> tokens;
  tokens.reserve(std::min(options.max_new_tokens, kMostTokensReserved));
  while (const std::optional<int64_t> token = generator.Next()) {
    tokens.push_back(*token);
    if (on_token && !on_token(*token)) break;
  }
  return tokens;
}

}  // namespace lampo
