#include <fmt/format.h>

#include "manual.hpp"

namespace dagwright::cli::manual {
namespace {

constexpr std::string_view script = R"zsh(#compdef dagwright

local program=${{~words[1]}} curcontext=$curcontext state state_descr line
local -A opt_args

# Usage: _dagwright_listed KIND [files]
_dagwright_listed() {{
  local -a rows=(${{(f)"$($program list $1 2>/dev/null)"}})
  local found=1
  compadd -- ${{rows[2,-1]%% *}} && found=0
  [[ -n $2 ]] && _files && found=0
  return found
}}

_arguments -C{program} '1: :->command' '*:: :->arguments' && return

if [[ $state == command ]]; then
  local -a subcommands=(
{descriptions}  )
  _describe command subcommands
  return
fi

case $words[1] in
{commands}esac
)zsh";

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", escaped(text, "\"\\$`")); }

/// The part of a specification for `_arguments` that describes a value.
std::string value_of(const Parameter& parameter) {
  const Offer& offer = parameter.offer;
  std::string action = offer.files ? "_files" : " ";
  if (!offer.words.empty()) action = fmt::format("({})", fmt::join(offer.words, " "));
  if (!offer.listed.empty())
    action = fmt::format("{{_dagwright_listed {}{}}}", offer.listed, offer.files ? " files" : "");
  return fmt::format(":{}:{}", escaped(parameter.value, ":"), action);
}

std::string specifications_of(const Command& command) {
  std::string text;
  const auto add = [&](const std::string& specification) { text += " \\\n    " + in_quotes(specification); };
  for (const Parameter& option : command.options) {
    for (const std::string& flag : option.flags) {
      add(fmt::format("{}{}[{}]{}", option.repeats ? "*" : "", flag, escaped(option.description, "[]:"),
                      option.value.empty() ? "" : value_of(option)));
    }
  }
  for (const Parameter& operand : command.operands) add((operand.repeats ? "*" : "") + value_of(operand));
  return text;
}

}  // namespace

std::string zsh_completion(const Command& program) {
  std::string descriptions;
  std::string commands;
  for (const Command& command : program.commands) {
    descriptions += fmt::format("    {}\n", in_quotes(command.name + ":" + command.description));
    commands += fmt::format("  {}) _arguments{} ;;\n", command.name, specifications_of(command));
  }
  return fmt::format(script, fmt::arg("program", specifications_of(program)),
                     fmt::arg("descriptions", descriptions), fmt::arg("commands", commands));
}

}  // namespace dagwright::cli::manual
