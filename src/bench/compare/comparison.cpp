#include "src/bench/compare/comparison.hpp"

#include <fmt/format.h>

#include "src/bench/model/figure_tables.hpp"
#include "src/bench/model/read_bench.hpp"

namespace wetout::perf {
namespace {

/// Files of one label are numbered, by their places on the command line.
void tell_apart(std::vector<BenchFile>& files) {
  std::vector<std::string> labels;
  for (const BenchFile& file : files) labels.push_back(file.label);
  for (std::size_t k = 0; k < files.size(); ++k) {
    if (std::ranges::count(labels, labels[k]) > 1) files[k].label += fmt::format(" ({})", k + 1);
  }
}

}  // namespace

Comparison compare_files(const std::vector<std::filesystem::path>& paths,
                         const std::vector<std::string>& what_ifs, bool check_model) {
  std::vector<WhatIf> questions;
  for (const std::string& text : what_ifs) questions.push_back(parse_what_if(text));
  Comparison comparison;
  comparison.lists_checks = check_model;
  std::vector<BenchFile>& files = comparison.files;
  for (const std::filesystem::path& path : paths) files.push_back(read_bench(path));
  tell_apart(files);
  for (const BenchFile& file : files) {
    comparison.forecasts.push_back(forecast(file, questions));
    if (&file == &files.front()) continue;
    comparison.differences.push_back(difference(files.front(), file));
    if (check_model) comparison.cross_checks.push_back(cross_check(files.front(), file));
  }
  return comparison;
}

std::vector<Table> measured_tables(const Comparison& comparison) {
  const std::vector<BenchFile>& files = comparison.files;
  return {machine_table(files), test_table(files),
          files.size() == 1 ? account_table(files.front()) : fill_table(files), rate_table(files)};
}

std::vector<Table> predicted_tables(const Comparison& comparison) {
  const std::vector<BenchFile>& files = comparison.files;
  std::vector<Table> tables;
  for (std::size_t k = 0; k < files.size(); ++k) {
    tables.push_back(forecast_table(files[k], comparison.forecasts[k]));
    if (!comparison.lists_checks) continue;
    tables.push_back(check_table(fmt::format("The model of {}, on fills left out of its fit", files[k].label),
                                 comparison.forecasts[k].checks));
    if (k > 0) {
      tables.push_back(
          check_table(fmt::format("The model of {}, on the fills of {}", files[0].label, files[k].label),
                      comparison.cross_checks[k - 1]));
    }
  }
  return tables;
}

std::vector<std::string> sentences_of(const Difference& difference) {
  std::vector<std::string> sentences;
  for (const Finding& finding : difference.findings) sentences.push_back(finding.text);
  sentences.append_range(difference.remarks);
  sentences.append_range(difference.left_out);
  return sentences;
}

std::string terminal_text(const Comparison& comparison) {
  std::string text;
  for (const Table& table : measured_tables(comparison)) text += terminal_text(table);
  for (const Table& table : predicted_tables(comparison)) text += terminal_text(table);
  text += terminal_text(note_table(comparison.files));
  // The verdicts come last, where a terminal leaves them in sight.
  for (const Difference& difference : comparison.differences) {
    text += paragraph(difference.verdict, 0);
    for (const std::string& sentence : sentences_of(difference)) text += paragraph(sentence, 2);
    text += '\n';
  }
  return text;
}

}  // namespace wetout::perf
