// The numbers, texts and lists that the cache's records are made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "lampo/base/storage.h"
#include "lampo/cache/digest.h"

namespace lampo::cache {

class Encoder {
 public:
  void Number(int64_t number);
  void Count(size_t count) { Number(static_cast<int64_t>(count)); }
  void Text(std::string_view text);
  void Hash(const Digest& digest);
  template <typename List>
  void Numbers(const List& numbers) {
    Count(numbers.size());
    for (const auto number : numbers) Number(number);
  }

  const std::string& encoded() const { return encoded_; }

 private:
  std::string encoded_;
};

/// Throws if what is asked for is not there.
class Decoder {
 public:
  explicit Decoder(Bytes bytes) : bytes_(std::move(bytes)) {}

  int64_t Number();
  /// A number in [low, end).
  int Within(int64_t low, int64_t end);
  bool Flag() { return Within(0, 2) != 0; }
  /// The length of a list whose items follow.
  size_t Count();
  /// The bytes that have not been read.
  int64_t left() const { return static_cast<int64_t>(bytes_.size() - position_); }
  /// A Text, left where it lies.
  Bytes Piece();
  std::string Text() { return std::string(Piece().view()); }
  Digest Hash();
  template <typename List>
  List Numbers() {
    List numbers(Count());
    for (auto& number : numbers) number = Number();
    return numbers;
  }

 private:
  Bytes bytes_;
  size_t position_ = 0;
};

[[noreturn]] void FailAsDamaged();

}  // namespace lampo::cache
