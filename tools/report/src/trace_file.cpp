#include "dagwright/report/trace_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "layout.hpp"

namespace dagwright::report {
namespace {

using rules::Timeline;

std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::string> all_quoted(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), quoted);
  return texts;
}

std::string microseconds(Nanoseconds time_ns) {
  return fmt::format("{}.{:03}", time_ns / 1000, time_ns % 1000);
}

/// The host and each device are a process. A viewer needs a thread's slices to nest, so each row of a track
/// whose slices do not is a thread.
class TraceWriter {
 public:
  explicit TraceWriter(const Timeline& timeline)
      : timeline_(timeline),
        layout_(lay_out(timeline)),
        names_(all_quoted(layout_.names)),
        texts_(all_quoted(timeline.texts)) {}

  std::string write() {
    for (const Layout::Track& track : layout_.tracks) write_track(track);
    for (std::size_t command = 0; command < layout_.arrows.size(); ++command) {
      const auto& [from, to] = layout_.arrows[command];
      if (from.track == Timeline::none || to.track == Timeline::none) continue;
      add(R"({{"ph":"s",{},"ts":{},"id":{},"name":"runs","cat":"submission"}})",
          place_of(from.track, from.row), microseconds(from.time_ns), command + 1);
      add(R"({{"ph":"f","bp":"e",{},"ts":{},"id":{},"name":"runs","cat":"submission"}})",
          place_of(to.track, to.row), microseconds(to.time_ns), command + 1);
    }
    return R"({"displayTimeUnit":"ns","traceEvents":[)" + text_ + "\n]}\n";
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> form, Values&&... values) {
    text_ += text_.empty() ? "\n" : ",\n";
    fmt::format_to(std::back_inserter(text_), form, std::forward<Values>(values)...);
  }

  const std::string& place_of(std::size_t track, std::uint32_t row) const {
    return places_[track][layout_.tracks[track].nests ? 0 : row];
  }

  void write_track(const Layout::Track& track) {
    std::vector<std::string>& places = places_.emplace_back();
    const std::size_t process = track.device ? index_of(*track.device) + 2 : 1;
    if (!track.slices.empty() && processes_.insert(process).second) {
      add(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"{}"}}}})", process,
          track.device ? fmt::format("device {}", index_of(*track.device)) : "host");
    }
    for (const Layout::Slice& slice : track.slices) {
      while (places.size() <= (track.nests ? 0 : slice.row)) {
        places.push_back(fmt::format(R"("pid":{},"tid":{})", process, ++last_thread_));
        add(R"({{"ph":"M",{},"name":"thread_name","args":{{"name":{}}}}})", places.back(),
            quoted(places.size() == 1 ? track.name : fmt::format("{}, row {}", track.name, places.size())));
      }
      const std::string details =
          slice.command == Timeline::none
              ? ""
              : fmt::format(R"(,"args":{{"command":{},"place":{}}})", slice.command + 1,
                            texts_[timeline_.commands[slice.command].place]);
      add(R"({{"ph":"X",{},"ts":{},"dur":{},"name":{},"cat":"{}"{}}})",
          place_of(places_.size() - 1, slice.row), microseconds(slice.time.begin_ns),
          microseconds(slice.time.length_ns()), names_[slice.name], style_names.at(index_of(slice.style)),
          details);
    }
  }

  const Timeline& timeline_;
  const Layout layout_;
  const std::vector<std::string> names_;
  const std::vector<std::string> texts_;
  std::vector<std::vector<std::string>> places_;  ///< By track and row.
  std::set<std::size_t> processes_;
  std::size_t last_thread_ = 100;  ///< Past the processes, or a viewer would take a thread for a main one.
  std::string text_;
};

}  // namespace

std::string trace_file_of(const Timeline& timeline) { return TraceWriter(timeline).write(); }

}  // namespace dagwright::report
