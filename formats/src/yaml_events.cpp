#include "yaml_events.hpp"

#include <fmt/format.h>

#include <new>

#include "dagwright/formats/lines.hpp"

namespace dagwright::formats {
namespace {

/// libyaml compares each with all the others before it gives an event.
void require_few_directives(std::string_view text, const Place& file) {
  constexpr std::size_t max_directives = 1000;
  std::size_t directives = 0;
  for (std::size_t at = 0; (at = text.find("%TAG", at)) != std::string_view::npos; ++at) {
    if (++directives > max_directives)
      fail(place_in(file, text, at),
           fmt::format("there are more than the limit of {} %TAG lines", max_directives));
  }
}

constexpr const char* tab_advice = "YAML does not allow a tab here; indent with spaces";

/// What only looks like a space becomes part of a value, and the error shows later on that line, or the next.
void refuse_lookalike_spaces(std::string_view text, const Place& error) {
  constexpr std::string_view no_break_space = "\u00a0";
  for_each_line(text, error, [&](std::string_view line, const Place& start) {
    if (start.line != error.line && start.line + 1 != error.line) return;
    if (const std::size_t indent = line.find_first_not_of(' ');
        start.line == error.line && line[indent] == '\t')
      fail(place_in(start, line, indent), tab_advice);
    const std::size_t space = line.find(no_break_space);
    if (space != std::string_view::npos && (space == 0 || std::string_view(" :-").contains(line[space - 1])))
      fail(place_in(start, line, space), "this is a no-break space, where YAML needs a plain one");
  });
}

}  // namespace

YamlEvents::YamlEvents(const Source& source) : text_(source.text), file_(Place::named(source.name)) {
  require_few_directives(text_, file_);
  yaml_parser_initialize(&parser_);
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

yaml_event_type_t YamlEvents::advance() {
  yaml_event_delete(&event_);
  if (yaml_parser_parse(&parser_, &event_) == 0) report_syntax_error();
  return event_.type;
}

Place YamlEvents::place_of(const yaml_mark_t& mark) const {
  return {file_.source, static_cast<std::uint32_t>(mark.line + 1),
          static_cast<std::uint32_t>(mark.column + 1)};
}

void YamlEvents::report_syntax_error() const {
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  const std::string problem = parser_.problem != nullptr ? parser_.problem : "it cannot be parsed";
  if (parser_.error == YAML_READER_ERROR)
    fail(place_in(file_, text_, parser_.problem_offset), "this is not UTF-8 text: " + problem);
  const Place place = place_of(parser_.problem_mark);
  if (parser_.buffer.pointer != nullptr && *parser_.buffer.pointer == '\t') fail(place, tab_advice);
  refuse_lookalike_spaces(text_, place);
  if (parser_.context == nullptr) fail(place, "bad YAML: " + problem);
  fail(place, fmt::format("bad YAML: {} {} that starts on line {}", problem, parser_.context,
                          parser_.context_mark.line + 1));
}

}  // namespace dagwright::formats
