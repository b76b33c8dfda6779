#include "src/case/csv.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "mesh/input_error.hpp"
#include "mesh/whole_file.hpp"

namespace wetout {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
// A comma comes late, since it may be a decimal one, and blanks last, since they may pad any other.
constexpr std::string_view separators = "\t;|, ";
constexpr std::size_t longest_row = 100'000;
constexpr int most_titles = 1000;
/// Each cell of a heading meets several regular expressions.
constexpr std::size_t most_headings = 100, most_headed_columns = 1000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_mark(char c) { return c == '.' || c == ','; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<double> to_number(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.empty() || cell.back() == ',') return std::nullopt;
  const char* const end = cell.data() + cell.size();
  for (const char mark : {'.', ','}) {
    double value = 0;
    const auto result = fast_float::from_chars_advanced(
        cell.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, mark));
    if (result.ec == std::errc() && result.ptr == end) return value;
  }
  return std::nullopt;
}

bool is_number(std::string_view cell) { return to_number(cell).has_value(); }

/// As in "12,345" and "1.000".
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  return number.size() >= 5 && number.size() <= 7 && number.front() != '0' &&
         is_mark(number[number.size() - 4]) && std::ranges::count_if(number, is_digit) + 1 == count(number);
}

}  // namespace

CsvFile::CsvFile(const std::filesystem::path& path, double largest) : name_(path.string()) {
  text_ = read_whole_file(path, largest, "such a table", [this](std::string_view block) {
    if (block.contains('\0')) fail("this is UTF-16 or a workbook, not plain text. Save it as \"CSV UTF-8\".");
  });
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  text_ += '\n';  // so that every scan meets a line end
}

CsvFile::CsvFile(const std::filesystem::path& path, double largest, int numbers, std::string_view row)
    : CsvFile(path, largest) {
  find_separator(numbers, row);
  read_headings();
}

CsvFile::CsvFile(const std::filesystem::path& path, double largest,
                 const std::function<bool(const CsvFile&, const Heading&)>& is_heading,
                 std::string_view advice)
    : CsvFile(path, largest) {
  for (Place start; start.position < text_.size() && start.line <= int{most_headings}; start = next_) {
    for (const char separator : separators) {
      separator_ = separator;
      next_ = start;
      split_row();
      if (cells_.size() > most_headed_columns) continue;
      headings_ = {{line_, {cells_.begin(), cells_.end()}}};
      if (is_heading(*this, headings_.front())) return;
    }
  }
  fail_at(1, fmt::format("no row says what the columns are.\n  {}.", advice));
}

void CsvFile::find_separator(int numbers, std::string_view row) {
  Place start;
  for (; start.position < text_.size() && start.line <= most_titles + 1; start = next_) {
    for (const char separator : separators) {
      separator_ = separator;
      next_ = start;
      split_row();
      if (is_comment_ || std::ranges::count_if(cells_, is_number) < numbers) continue;
      for (int column = 0; column < count(cells_); ++column) {
        if (!cells_[column].empty()) filled_columns_.push_back(column);
      }
      return;
    }
  }
  fail_at(1, fmt::format("no row {} has {} {}. Each should hold {}, with commas, semicolons, tabs "
                         "or blanks between them.",
                         start.position < text_.size() ? fmt::format("among the first {}", most_titles + 1)
                                                       : "of this file",
                         numbers, numbers == 1 ? "number" : "numbers", row));
}

void CsvFile::read_headings() {
  const int whole_line = line_;
  const int width = count(cells_);
  first_number_ = static_cast<int>(std::ranges::find_if(cells_, is_number) - cells_.begin());
  Place start;
  for (next_ = start; start.line < whole_line; start = next_) {
    split_row();
    // A faulty first row must be refused, not taken for a title.
    const bool is_data = count(cells_) > 1 && is_number(cell(first_number_));
    if (is_data && (!is_comment_ || may_be_label())) break;
    if (is_data || cells_.size() > most_headed_columns) continue;
    if (separator_ == ' ' ? count(cells_) == width : count(cells_) >= width)
      headings_.push_back({line_, {cells_.begin(), cells_.end()}});
    if (headings_.size() > most_headings) headings_.erase(headings_.begin());
  }
  std::ranges::reverse(headings_);
  next_ = start;
  line_ = whole_line;
}

bool CsvFile::may_be_label() const {
  if (filled_columns_.empty())
    return is_comment_ && cells_.size() == headings_.front().cells.size() &&
           std::ranges::any_of(cells_, is_number);
  return is_comment_ && filled_columns_.front() == 0 && first_number_ > 0 && is_number(cell(first_number_));
}

void CsvFile::skip_padding() {
  std::size_t& at = next_.position;
  while (text_[at] == ' ' || (text_[at] == '\t' && separator_ != '\t')) ++at;
}

std::string_view CsvFile::take_cell() {
  const std::string_view text = text_;
  std::size_t& at = next_.position;
  const std::size_t start = at;
  if (text[at] == '"' && !is_comment_) {
    do {  // a doubled quote stands for one
      at = text.find('"', at + 1);
      if (at == std::string_view::npos) fail("a quote opens in this row and is never closed.");
    } while (text[++at] == '"');
    next_.line += static_cast<int>(std::ranges::count(text.substr(start, at - start), '\n'));
  }
  const char other_separator = separator_ == ' ' ? '\t' : separator_;
  while (text[at] != separator_ && text[at] != other_separator && !is_line_end(text[at])) ++at;
  const std::string_view whole = trimmed(text.substr(start, at - start));
  const bool is_quoted = whole.size() > 1 && whole.front() == '"' && whole.back() == '"';
  return is_quoted ? trimmed(whole.substr(1, whole.size() - 2)) : whole;
}

void CsvFile::check_row_length(std::size_t start) const {
  if (next_.position - start <= longest_row) return;
  fail(fmt::format("this row is over the limit of {} characters. Check its quotes and line ends.",
                   longest_row));
}

void CsvFile::split_row() {
  std::size_t& at = next_.position;
  line_ = next_.line;
  cells_.clear();
  skip_padding();
  const std::size_t start = at;
  at = text_.find_first_not_of("#%$!*/", at);
  is_comment_ = at > start;  // it is split all the same, since it may name the columns
  for (skip_padding(); !is_line_end(text_[at]); skip_padding()) {
    cells_.push_back(take_cell());
    check_row_length(start);
    if (!is_line_end(text_[at])) ++at;
  }
  at += text_[at] == '\r' && text_[at + 1] == '\n' ? 2 : 1;
  ++next_.line;
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool CsvFile::next_row(int columns) {
  while (next_.position < text_.size()) {
    split_row();
    if (may_be_label())
      fail("this row may be a comment, or start with a label. Remove it, or put the label in quotes.");
    if (is_comment_ || cells_.empty()) continue;
    // Between blanks, a missing cell would shift the others.
    if (count(cells_) > columns || (separator_ == ' ' && count(cells_) < columns)) {
      fail(fmt::format("this row has {} cells, and the table has {} columns.{}", cells_.size(), columns,
                       separator_ == ',' ? " If its numbers have decimal commas, write points." : ""));
    }
    return true;
  }
  if (mark_ == ',' && !mark_is_decimal_) {
    fail_at(marked_line_, fmt::format("the comma in \"{}\" may mark decimals or thousands. Write a decimal "
                                      "point, and no mark for thousands.",
                                      marked_number_));
  }
  return false;
}

std::string_view CsvFile::cell(int column) const { return column < count(cells_) ? cells_[column] : ""; }

std::string CsvFile::text(int column) const {
  const std::string_view typed = cell(column);
  std::string text;
  for (std::size_t at = 0; at < typed.size(); at += typed.substr(at).starts_with("\"\"") ? 2 : 1)
    text += typed[at];
  return text;
}

double CsvFile::parsed(int column) const {
  const std::optional<double> value = to_number(cell(column));
  if (value && std::isfinite(*value)) return *value;
  if (cell(column).empty())
    fail(fmt::format("column {} is empty. Fill it in, or remove the row.", column + 1));
  fail(
      fmt::format("column {} holds \"{}\", which is not a number. Mend it, or start the row with # if it is "
                  "a comment.",
                  column + 1, cell(column).substr(0, 60)));
}

void CsvFile::note_decimal_mark(std::string_view cell) {
  const auto* const mark = std::ranges::find_if(cell, is_mark);
  if (mark == cell.end()) return;
  if (mark_ == 0) {
    mark_ = *mark;
    marked_number_ = cell;
    marked_line_ = line_;
  } else if (*mark != mark_) {
    fail(
        fmt::format("\"{}\" here and \"{}\" on line {} have different decimal marks. Use one of them, and no "
                    "mark for thousands.",
                    cell, marked_number_, marked_line_));
  }
  mark_is_decimal_ = mark_is_decimal_ || separator_ == ';' || !may_group_thousands(cell);
}

double CsvFile::number(int column) {
  const double value = parsed(column);
  note_decimal_mark(cell(column));
  return value;
}

Id CsvFile::whole_number(int column) const {
  constexpr double largest_exact = 9e15;
  const double value = parsed(column);
  if (may_group_thousands(cell(column)) || value != std::floor(value) || std::abs(value) > largest_exact) {
    fail(
        fmt::format("column {} holds \"{}\". It should be a whole number, with no decimals and no mark for "
                    "thousands.",
                    column + 1, cell(column)));
  }
  return static_cast<Id>(value);
}

void CsvFile::fail_at(int line, const std::string& message) const {
  throw InputError(fmt::format("{}:{}", name_, line), message);
}

}  // namespace wetout
