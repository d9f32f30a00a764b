#include <fmt/format.h>

#include "manual.hpp"

namespace dagwright::cli::manual {
namespace {

// It needs nothing from the bash-completion package, so that it can also be sourced.
constexpr std::string_view script = R"(# Completes dagwright's command line in bash.

# Sets words, listed and files. Usage: _dagwright_value COMMAND OPTION, which fails if the option takes no value.
_dagwright_value() {{
  case "$1 $2" in
{values}    *) return 1 ;;
  esac
}}

_dagwright() {{
  local current=$2 command=${{COMP_WORDS[1]}} words='' listed='' files='' operands=0 index
  for ((index = 2; index < COMP_CWORD; index++)); do
    if [[ ${{COMP_WORDS[index]}} != -* && ${{COMP_WORDS[index - 1]}} != -* ]]; then operands=$((operands + 1)); fi
  done
  if ((COMP_CWORD == 1)); then
    words='{first_words}'
  elif _dagwright_value "$command" "$3"; then
    :
  elif [[ $current == -* ]]; then
    case $command in
{options}    esac
  else
    case "$command $operands" in
{operands}    esac
  fi

  if [[ $listed ]]; then
    words=$("${{1/#\~\//$HOME/}}" list "$listed" 2>/dev/null | awk 'NR > 1 {{ print $1 }}')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if [[ $files ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$current")
  fi
}}

complete -F _dagwright dagwright
)";

std::string assignments(const Offer& offer) {
  std::string text;
  if (!offer.words.empty()) text += fmt::format(" words='{}'", fmt::join(offer.words, " "));
  if (!offer.listed.empty()) text += " listed=" + offer.listed;
  if (offer.files) text += " files=yes";
  return text;
}

std::vector<std::string> flags_of(const Command& command) {
  std::vector<std::string> flags;
  for (const Parameter& option : command.options)
    flags.insert(flags.end(), option.flags.begin(), option.flags.end());
  return flags;
}

}  // namespace

std::string bash_completion(const Command& program) {
  std::vector<std::string> first_words = flags_of(program);
  std::string values;
  std::string options;
  std::string operands;
  for (const Command& command : program.commands) {
    first_words.push_back(command.name);
    options += fmt::format("      {}) words='{}' ;;\n", command.name, fmt::join(flags_of(command), " "));
    for (const Parameter& option : command.options) {
      if (option.value.empty()) continue;
      for (const std::string& flag : option.flags)
        values += fmt::format("    '{} {}'){} ;;\n", command.name, flag, assignments(option.offer));
    }
    for (std::size_t place = 0; place < command.operands.size(); ++place) {
      const bool is_last = place + 1 == command.operands.size();
      operands += fmt::format("      '{} '{}){} ;;\n", command.name, is_last ? "*" : std::to_string(place),
                              assignments(command.operands[place].offer));
    }
  }
  return fmt::format(script, fmt::arg("first_words", fmt::join(first_words, " ")), fmt::arg("values", values),
                     fmt::arg("options", options), fmt::arg("operands", operands));
}

}  // namespace dagwright::cli::manual
