#include "src/case/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace wetout {
namespace {

constexpr std::size_t longest_quote = 300;

/// Letters to add, drop or change, with case ignored.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t changed = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({changed, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, const std::vector<std::string>& choices) {
  if (word.size() > longest_quote) return "";
  const auto distance = [&](const std::string& choice) {
    return choice.size() > 2 * longest_quote ? choice.size() : edit_distance(word, choice);
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest == choices.end() || 2 * distance(*nearest) > std::max(word.size(), nearest->size())) return "";
  return fmt::format(" Did you mean \"{}\"?", *nearest);
}

std::string shortened(std::string_view text) {
  if (text.size() <= longest_quote) return std::string(text);
  std::size_t end = longest_quote;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // not inside a character
  return fmt::format("{}...", text.substr(0, end));
}

std::string list_of(const std::vector<std::string>& choices) {
  const auto shown = static_cast<std::ptrdiff_t>(std::min(most_listed_choices, choices.size()));
  return fmt::format(
      "{}{}", fmt::join(choices.begin(), choices.begin() + shown, ", "),
      shown < std::ssize(choices) ? fmt::format(" and {} more", std::ssize(choices) - shown) : "");
}

}  // namespace wetout
