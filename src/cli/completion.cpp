#include "src/cli/completion.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

namespace wetout {
namespace {

void offer(const std::string& word, const std::string& typed, const std::string& description = "") {
  if (word.starts_with(typed)) fmt::print("{}\t{}\n", word, description);
}

/// Goes by the type that the help shows, such as DIR, CASE.toml or TEXT:{cpu,gpu}.
/// @param kept  the start of `typed` that is no part of the value
void offer_values(const CLI::Option& option, const std::string& typed, std::string kept = "") {
  const std::string type = option.get_type_name();
  if (type == "DIR") return fmt::print("folders\n");
  if (type == "FILE" || type.starts_with("MESH")) return fmt::print("files\n");
  if (type.starts_with("FILE.") || type.starts_with("CASE."))
    return fmt::print("files {}\n", type.substr(type.find('.')));

  fmt::print("words\n");
  const std::size_t open = type.find('{');
  if (open == std::string::npos) return;
  if (const std::size_t last = typed.rfind(option.get_delimiter()); last != std::string::npos)
    kept = typed.substr(0, last + 1);
  for (const std::string& choice : CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ','))
    offer(kept + choice, typed);
}

void offer_names(const CLI::App& command, const std::string& typed) {
  fmt::print("words\n");
  const std::vector<const CLI::App*> subcommands = command.get_subcommands({});
  for (const CLI::App* subcommand : subcommands)
    offer(subcommand->get_name(), typed, subcommand->get_description());
  if (typed.empty() && !subcommands.empty()) return;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) offer("--" + name, typed, option->get_description());
  }
}

const CLI::Option* option_with_value(const CLI::App& command, const std::string& word) {
  const CLI::Option* option = word.starts_with('-') ? command.get_option_no_throw(word) : nullptr;
  return option != nullptr && option->get_items_expected_max() > 0 ? option : nullptr;
}

}  // namespace

void print_completions(const CLI::App& program, std::span<char* const> words) {
  const CLI::App* command = &program;
  for (const CLI::App* subcommand : program.get_subcommands({})) {
    if (words.size() > 1 && subcommand->check_name(words.front())) command = subcommand;
  }
  const std::string typed = words.empty() ? "" : words.back();
  const std::string previous = words.size() > 1 ? words[words.size() - 2] : "";

  if (const CLI::Option* option = option_with_value(*command, previous)) return offer_values(*option, typed);
  if (const std::size_t sign = typed.find('='); sign != std::string::npos) {
    if (const CLI::Option* option = option_with_value(*command, typed.substr(0, sign)))
      return offer_values(*option, typed, typed.substr(0, sign + 1));
  }
  const std::vector<const CLI::Option*> positionals =
      command->get_options([](const CLI::Option* option) { return option->get_positional(); });
  if (typed.starts_with('-') || positionals.empty()) return offer_names(*command, typed);
  offer_values(*positionals.front(), typed);
}

}  // namespace wetout
