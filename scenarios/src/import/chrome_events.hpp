#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "trace.hpp"

namespace dagwright::scenarios::importing {

/// The fields of a Chrome trace event that matter here. Numbers are left as text without any quotes, since
/// the profiler's versions disagree on their types. A field that is absent is empty.
struct ChromeEvent {
  std::size_t ordinal = 0;        ///< From 1.
  std::string_view text_before;   ///< All of the file before it.
  std::string_view disputed_key;  ///< One that it has twice, with different values.

  std::string_view phase;
  std::string_view category;
  std::string_view name;
  std::string_view pid;
  std::string_view tid;
  std::string_view begin_us;
  std::string_view duration_us;
  std::string_view flow;

  std::string_view correlation;
  std::string_view device;
  std::string_view stream;
  std::string_view bytes;
  std::string_view awaited_stream;
  std::string_view awaited_correlation;
};

/// Visits each event of a trace file in turn, and returns the name of the first device that the file lists.
/// Throws `InputError`.
std::string for_each_chrome_event(const formats::Place& place, std::string text,
                                  const std::function<void(const ChromeEvent&)>& visit);

std::optional<double> number_in(std::string_view text);
/// Exact even for microseconds since 1970, whose fractions a double cannot hold.
std::optional<Nanoseconds> nanoseconds_in(std::string_view microseconds);
/// Reads "7", "7.0" and "stream 7" alike. Text with no number gets one of its own.
std::int64_t id_in(std::string_view text, std::int64_t if_absent = 0);

}  // namespace dagwright::scenarios::importing
