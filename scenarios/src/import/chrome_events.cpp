#include "chrome_events.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <utility>

namespace dagwright::scenarios::importing {
namespace {

namespace json = simdjson::ondemand;

struct Field {
  std::string_view key;
  std::string_view ChromeEvent::* member;
};

constexpr auto event_fields = std::to_array<Field>({{"ph", &ChromeEvent::phase},
                                                    {"cat", &ChromeEvent::category},
                                                    {"name", &ChromeEvent::name},
                                                    {"pid", &ChromeEvent::pid},
                                                    {"tid", &ChromeEvent::tid},
                                                    {"ts", &ChromeEvent::begin_us},
                                                    {"dur", &ChromeEvent::duration_us},
                                                    {"id", &ChromeEvent::flow}});
constexpr auto argument_fields =
    std::to_array<Field>({{"correlation", &ChromeEvent::correlation},
                          {"device", &ChromeEvent::device},
                          {"stream", &ChromeEvent::stream},
                          {"bytes", &ChromeEvent::bytes},
                          {"wait_on_stream", &ChromeEvent::awaited_stream},
                          {"wait_on_cuda_event_record_corr_id", &ChromeEvent::awaited_correlation}});

bool is(json::value& value, json::json_type type) { return value.type().value() == type; }

std::string_view text_of(json::value value) {
  if (is(value, json::json_type::string)) return value.get_string().value();
  if (!is(value, json::json_type::number)) return {};
  const std::string_view token = value.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

/// The file's events, and where in it the parser has come to.
class EventReader {
 public:
  using Visit = std::function<void(const ChromeEvent&)>;

  EventReader(const formats::Place& file, std::string_view text) : file_(file), text_(text) {}

  /// Returns whether the document has a list of events.
  bool read_document(json::document& document, const Visit& visit, std::string& device_name) {
    if (document.type().value() == json::json_type::array) {
      for_each_item(document.get_array(), visit);
      return true;
    }
    bool has_events = false;
    for (json::field field : document.get_object()) {
      const std::string_view key = key_of(field);
      if (!is(field.value(), json::json_type::array)) continue;
      if (key == "traceEvents") {
        if (std::exchange(has_events, true)) fail(here(), "duplicate key 'traceEvents'");
        for_each_item(field.value().get_array(), visit);
      } else if (key == "deviceProperties" || key == "computeProperties") {
        for_each_item(field.value().get_array(), [&](const ChromeEvent& device) {
          if (device_name.empty()) device_name = device.name;
        });
      }
    }
    return has_events;
  }

  bool has_begun() const { return reached_ != nullptr; }
  /// Of the last key or event that was met.
  formats::Place here() const {
    return place_in(file_, text_, static_cast<std::size_t>(reached_ - text_.data()));
  }

  /// Some profilers print times in the user's locale.
  bool is_at_decimal_comma() const {
    const std::string_view rest = text_.substr(static_cast<std::size_t>(reached_ - text_.data()));
    const std::size_t comma = rest.find(',');
    const auto is_digit = [&](std::size_t at) {
      return at < rest.size() && rest[at] >= '0' && rest[at] <= '9';
    };
    return comma != std::string_view::npos && is_digit(comma - 1) && is_digit(comma + 1);
  }

 private:
  std::string_view key_of(json::field& field) {
    reached_ = field.key().raw() - 1;
    return field.unescaped_key().value();
  }

  void read_fields(json::value object, std::span<const Field> fields, ChromeEvent& event) {
    if (!is(object, json::json_type::object)) return;
    for (json::field field : object.get_object()) {
      const std::string_view key = key_of(field);
      const auto wanted = std::ranges::find_if(fields, [&](const Field& known) { return known.key == key; });
      if (wanted != fields.end()) {
        const std::string_view earlier = std::exchange(event.*wanted->member, text_of(field.value()));
        if (!earlier.empty() && earlier != event.*wanted->member) event.disputed_key = key;
      } else if (key == "args" && fields.data() == event_fields.data()) {
        read_fields(field.value(), argument_fields, event);
      }
    }
  }

  void for_each_item(json::array list, const Visit& visit) {
    std::size_t ordinal = 0;
    for (json::value item : list) {
      reached_ = item.raw_json_token().data();
      ChromeEvent event{++ordinal, {text_.data(), reached_}};
      read_fields(item, event_fields, event);
      visit(event);
    }
  }

  const formats::Place& file_;
  std::string_view text_;
  const char* reached_ = nullptr;
};

template <class Number>
std::optional<Number> parse_whole_of(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string for_each_chrome_event(const formats::Place& place, std::string text,
                                  const std::function<void(const ChromeEvent&)>& visit) {
  constexpr std::string_view not_whole = "this is not a whole JSON file, as a PyTorch profiler trace is";
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  std::string device_name;
  EventReader reader(place, text);
  try {
    json::parser parser;
    json::document document = parser.iterate(text.data(), text.size(), text.capacity());
    if (!reader.read_document(document, visit, device_name))
      fail(place, "this JSON has no traceEvents list, so it is not a PyTorch profiler trace");
    if (const char* more = nullptr; document.current_location().get(more) == simdjson::SUCCESS)
      fail(place_in(place, text, more - text.data()), fmt::format("{}: more follows its end", not_whole));
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) fail(place, "holds more than there is memory for");
    // A fault that the parser's first pass over the whole text finds has no place.
    if (!reader.has_begun()) fail(place, fmt::format("{}: {}", not_whole, error.what()));
    if (reader.is_at_decimal_comma())
      fail(reader.here(),
           "this number has a decimal comma, which JSON does not allow; profile with LC_ALL=C");
    fail(reader.here(), fmt::format("{}: {}", not_whole, error.what()));
  }
  return device_name;
}

std::optional<double> number_in(std::string_view text) { return parse_whole_of<double>(text); }

std::optional<Nanoseconds> nanoseconds_in(std::string_view microseconds) {
  constexpr Nanoseconds per_us = 1000;
  constexpr Nanoseconds max_us = max_time_stamp_ns / per_us;
  const std::optional<double> rough_us = number_in(microseconds);
  if (!rough_us || !(std::abs(*rough_us) < static_cast<double>(max_us))) return std::nullopt;
  if (*rough_us < 1 || microseconds.find_first_of("eE") != std::string_view::npos)
    return std::llround(*rough_us * per_us);
  const std::size_t point = std::min(microseconds.find('.'), microseconds.size());
  return parse_whole_of<Nanoseconds>(microseconds.substr(0, point)).value_or(0) * per_us +
         std::llround(number_in(microseconds.substr(point)).value_or(0) * per_us);
}

std::int64_t id_in(std::string_view text, std::int64_t if_absent) {
  if (text.empty()) return if_absent;
  const std::string_view last_word = text.substr(text.rfind(' ') + 1);
  if (const auto id = parse_whole_of<std::int64_t>(last_word)) return *id;
  // A tool that rewrites a trace may print 7 as 7.0.
  if (const auto real = number_in(last_word); real && std::abs(*real) < 1e18 && *real == std::trunc(*real))
    return static_cast<std::int64_t>(*real);
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
}

}  // namespace dagwright::scenarios::importing
