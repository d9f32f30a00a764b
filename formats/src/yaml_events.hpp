#pragma once

#include <yaml.h>

#include <string_view>

#include "dagwright/formats/files.hpp"

namespace dagwright::formats {

/// libyaml's parser, with its errors in our words. The source must outlive it.
class YamlEvents {
 public:
  explicit YamlEvents(const Source& source);
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents();

  /// Throws `InputError` at bad syntax.
  yaml_event_type_t advance();
  const yaml_event_t& current() const { return event_; }
  Place here() const { return place_of(event_.start_mark); }

 private:
  Place place_of(const yaml_mark_t& mark) const;
  [[noreturn]] void report_syntax_error() const;

  std::string_view text_;
  Place file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace dagwright::formats
