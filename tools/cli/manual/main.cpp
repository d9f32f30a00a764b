// Writes the man page and the shells' completions from the command's syntax, when it is built.

#include <cstdio>

#include "dagwright/formats/files.hpp"
#include "manual.hpp"
#include "syntax.hpp"

namespace dagwright::cli::manual {
namespace {

/// A value's name says what it is: alternatives in lower case are meant as they stand.
Offer offer_for(const Parameter& parameter) {
  const std::string& value = parameter.value;
  if (value.empty()) return {};
  if (value.front() >= 'a') return {.words = CLI::detail::split(value, '|')};
  if (value == "DEVICE") return {.listed = "devices"};
  if (parameter.flags.empty())
    return {.listed = value == "FILE" ? "scenarios" : "", .files = value != "NAME"};
  if (parameter.flags.back() == "--policy") return {.listed = "policies", .files = true};
  if (parameter.flags.back() == "--model") return {.listed = "models", .files = true};
  const bool is_typed_out = value.starts_with("KEY") || value.starts_with("KIND") || value == "N" ||
                            value == "K/N" || value == "TIME" || value == "PERCENT" || value == "TOKEN";
  return {.files = !is_typed_out};
}

Parameter outline(const CLI::Option& option) {
  Parameter parameter{.description = option.get_description(),
                      .required = option.get_required(),
                      .repeats = option.get_items_expected_max() > 1};
  for (const std::string& name : option.get_snames()) parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
  if (option.get_items_expected_max() > 0) {
    const bool is_untyped_operand = option.get_positional() && option.get_type_name() == "TEXT";
    parameter.value = is_untyped_operand ? option.get_name() : option.get_type_name();
    parameter.fallback = option.get_default_str();
  }
  parameter.offer = offer_for(parameter);
  return parameter;
}

Command outline(const CLI::App& app) {
  const std::string footer = app.get_footer();
  Command command{.name = app.get_name(),
                  .description = app.get_description(),
                  .example = footer.substr(footer.find(' ') + 1)};
  for (const CLI::Option* const option : app.get_options())
    (option->get_positional() ? command.operands : command.options).push_back(outline(*option));
  for (const CLI::App* const inner : app.get_subcommands({})) command.commands.push_back(outline(*inner));
  return command;
}

}  // namespace
}  // namespace dagwright::cli::manual

int main(int count, char** words) {
  namespace cli = dagwright::cli;
  if (count != 4) {
    std::fputs("usage: dagwright_write_manual MAN_PAGE BASH_COMPLETION ZSH_COMPLETION\n", stderr);
    return 2;
  }
  cli::Arguments unused;
  CLI::App app;
  cli::define_syntax(app, unused);
  const cli::manual::Command program = cli::manual::outline(app);
  dagwright::formats::write_file(words[1], man_page(program));
  dagwright::formats::write_file(words[2], bash_completion(program));
  dagwright::formats::write_file(words[3], zsh_completion(program));
}
