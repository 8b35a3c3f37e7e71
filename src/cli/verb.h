// Describes a verb of the `lampo` command, without reference to the library that parses it.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lampo::cli {

/// The command line is wrong whatever its files hold. The program exits with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The verb's report has said what failed. The program exits with status 1 and adds nothing.
class ReportedFailure : public std::exception {};

struct Option {
  /// "-o,--output", or a name with no dash for a positional argument.
  std::string names;
  /// What help calls the value, such as "FILE"; empty for a flag or a positional argument.
  std::string value_name;
  std::string help;
  /// Receives each value, and may throw UsageError.
  std::function<void(const std::string& value)> set;
  bool repeatable = false;
  /// For a positional argument; the other options are never required.
  bool may_be_left_out = false;
  /// Whether several values may follow the option's name.
  bool takes_several = false;
};

struct Verb {
  std::string name;
  std::string summary;
  /// Ends the verb's help.
  std::string examples;
  std::vector<Option> options;
  /// Called once the options are set. It reports failure by throwing.
  std::function<void()> run;
};

/// An option that takes no value and sets `target`.
Option Flag(std::string names, std::string help, bool& target);

/// The --json that every reporting verb has.
Option JsonFlag(bool& target);

/// Reads a decimal number in [least, most], or throws UsageError.
int64_t ParseWholeNumber(std::string_view text, int64_t least, int64_t most = INT64_MAX);

/// Reads a positive, finite number, or throws UsageError.
double ParseSeconds(const std::string& text);

}  // namespace lampo::cli
