#include <fmt/format.h>

#include "dagwright/version.hpp"
#include "manual.hpp"

namespace dagwright::cli::manual {
namespace {

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
.IP 0
Completed, or proved.
.IP 1
A fault was found: a hang, a race, wrong data, a slowdown past the limit or a prediction out of tolerance.
.IP 2
Bad input.
.IP 3
Inconclusive: the budget ran out.
.IP 4
The device is missing or failed.
.SH ENVIRONMENT
.TP
.B DAGWRIGHT_CACHE
The folder for compiled kernels, or \fBoff\fR.
By default it is \fIdagwright\fR in \fB$XDG_CACHE_HOME\fR or \fI\(ti/.cache\fR.
.SH FILES
.TP
.I PREFIX/share/dagwright
The whole manual, in \fIdocs\fR, and the examples, scenarios, policies, models and schemas.
The prefix of the Debian package is \fI/usr\fR.
)";

/// So that what is copied from the page can be typed.
std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char letter : escaped(text, "\\-")) result += letter == '\'' ? "\\(aq" : std::string(1, letter);
  return result;
}

std::string heading_of(const Parameter& parameter) {
  std::vector<std::string> parts;
  if (!parameter.flags.empty())
    parts.push_back(fmt::format("\\fB{}\\fR", roff(fmt::format("{}", fmt::join(parameter.flags, ", ")))));
  if (!parameter.value.empty()) parts.push_back(fmt::format("\\fI{}\\fR", roff(parameter.value)));
  return fmt::format("{}{}", fmt::join(parts, " "),
                     parameter.flags.empty() && parameter.repeats ? "..." : "");
}

std::string synopsis_of(const Command& command) {
  std::string text = fmt::format(".SY \"dagwright {}\"\n[\\fIOPTION\\fR...]\\&\n", command.name);
  for (Parameter option : command.options) {
    option.flags.resize(1);
    if (option.required) text += heading_of(option) + "\n";
  }
  for (const Parameter& operand : command.operands)
    text += operand.required ? heading_of(operand) + "\n" : "[" + heading_of(operand) + "]\n";
  return text + ".YS\n";
}

std::string details_of(const Command& command) {
  std::string text = roff(command.description) + ".\n";
  for (const auto* const parameters : {&command.operands, &command.options}) {
    for (const Parameter& parameter : *parameters) {
      text += fmt::format(".TP\n{}\n{}.\n", heading_of(parameter), roff(parameter.description));
      if (!parameter.fallback.empty())
        text += fmt::format("The default is \\fB{}\\fR.\n", roff(parameter.fallback));
    }
  }
  return text + fmt::format(".PP\nExample:\n.IP\n\\fB{}\\fR\n", roff(command.example));
}

}  // namespace

std::string man_page(const Command& program) {
  std::string text = fmt::format(
      ".TH DAGWRIGHT 1 \"\" \"dagwright {}\"\n.nh\n.ad l\n.SH NAME\ndagwright \\- run, predict and prove GPU "
      "task scheduling\n.SH SYNOPSIS\n",
      version);
  for (const Command& command : program.commands) text += synopsis_of(command);
  text += ".SH DESCRIPTION\n" + details_of(program) + ".SH COMMANDS\n";
  for (const Command& command : program.commands) text += ".SS " + command.name + "\n" + details_of(command);
  return text.append(closing_sections);
}

}  // namespace dagwright::cli::manual
