#include "cli/verb.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "lampo/base/format.h"

namespace lampo::cli {

Option Flag(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option JsonFlag(bool& target) { return Flag("--json", "Print the report as JSON", target); }

int64_t ParseWholeNumber(std::string_view text, int64_t least, int64_t most) {
  int64_t number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end || number < least || number > most) {
    throw UsageError(Format("expected a whole number from {} {}, but got {}", least,
                            most == INT64_MAX ? "up" : Format("to {}", most), Quote(text)));
  }
  return number;
}

double ParseSeconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(seconds) || seconds <= 0) {
    throw UsageError(Format("expected a positive number, such as 0.5, but got {}", Quote(text)));
  }
  return seconds;
}

}  // namespace lampo::cli
