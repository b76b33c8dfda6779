#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/index.hpp"

namespace wetout {

/// A table of numbers as people save it, read row by row. Commas, semicolons, tabs or blanks part the
/// cells, which may be quoted. Titles, comments and empty rows are passed over. Every fault is an
/// InputError at its line.
class CsvFile {
 public:
  struct Heading {
    int line;
    std::vector<std::string> cells;
  };

  /// @param largest  the limit on the file's size, in bytes
  /// @param numbers  how many a row holds at least; this tells the table from the titles above it
  /// @param row      what a row should hold, for messages
  CsvFile(const std::filesystem::path& path, double largest, int numbers, std::string_view row);
  /// The table is what follows the first row that passes the test, and may hold any text.
  /// @param advice  on what that row should be
  CsvFile(const std::filesystem::path& path, double largest,
          const std::function<bool(const CsvFile&, const Heading&)>& is_heading, std::string_view advice);
  CsvFile(const CsvFile&) = delete;
  CsvFile& operator=(const CsvFile&) = delete;

  /// The rows above the table that are wide enough to name its columns, the nearest first.
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  /// The columns that are not empty in the table's first whole row.
  [[nodiscard]] const std::vector<int>& filled_columns() const { return filled_columns_; }

  /// Moves to the next row, if there is one, and refuses it if it has more than `columns` cells.
  bool next_row(int columns);
  /// Of the current row; before the first, of the one that `filled_columns` describes.
  [[nodiscard]] int line() const { return line_; }
  /// Without its outer quotes and blanks. Empty beyond the row's end.
  [[nodiscard]] std::string_view cell(int column) const;
  /// The same, with each doubled quote as one.
  [[nodiscard]] std::string text(int column) const;
  /// Finite. A decimal comma will do, unless the file also has decimal points.
  double number(int column);
  [[nodiscard]] Id whole_number(int column) const;

  [[noreturn]] void fail(const std::string& message) const { fail_at(line_, message); }
  [[noreturn]] void fail_at(int line, const std::string& message) const;

 private:
  struct Place {
    std::size_t position = 0;
    int line = 1;
  };

  CsvFile(const std::filesystem::path& path, double largest);
  void find_separator(int numbers, std::string_view row);
  void read_headings();
  /// Fills `cells_` from the row at `next_`, and moves that on.
  void split_row();
  std::string_view take_cell();
  void skip_padding();
  void check_row_length(std::size_t start) const;
  /// Whether the row's comment sign may belong to a text in its first column, as in "#2 skin".
  [[nodiscard]] bool may_be_label() const;
  void note_decimal_mark(std::string_view cell);
  [[nodiscard]] double parsed(int column) const;

  std::string name_;
  std::string text_;
  char separator_ = ',';  ///< a blank stands for any run of blanks and tabs
  std::vector<Heading> headings_;
  std::vector<int> filled_columns_;
  int first_number_ = 0;  ///< the first of those that holds a number

  Place next_;
  int line_ = 1;
  bool is_comment_ = false;
  std::vector<std::string_view> cells_;  ///< less the empty ones at the row's end

  // The first number with a point or comma, and whether any has shown that its mark is a decimal one.
  std::string_view marked_number_;
  int marked_line_ = 0;
  char mark_ = 0;
  bool mark_is_decimal_ = false;
};

}  // namespace wetout
