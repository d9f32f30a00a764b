#include "dagwright/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "dagwright/report/analysis.hpp"
#include "layout.hpp"

namespace dagwright::report {
namespace {

using rules::Timeline;

constexpr std::string_view skeleton = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dagwright {command}</title>
<style>
{style}</style>
</head>
<body>
<noscript>This page is drawn by its script.</noscript>
<script type="application/json" id="data">{data}</script>
<script>
{script}</script>
</body>
</html>
)";

std::int64_t or_minus_one(std::uint32_t index) { return index == Timeline::none ? std::int64_t{-1} : index; }

/// A row is four columns, which keeps a large page small: the steps from one slice's start to the next, their
/// lengths, names and commands.
class Row {
 public:
  void add(rules::Interval time, std::size_t name, std::uint32_t command = Timeline::none) {
    steps_ns_.push_back(time.begin_ns - std::exchange(last_ns_, time.begin_ns));
    lengths_ns_.push_back(time.length_ns());
    names_.push_back(name);
    commands_.push_back(or_minus_one(command));
  }

  Json json() const {
    return {{"steps", steps_ns_}, {"lengths", lengths_ns_}, {"names", names_}, {"commands", commands_}};
  }

 private:
  Nanoseconds last_ns_ = 0;
  std::vector<Nanoseconds> steps_ns_;
  std::vector<Nanoseconds> lengths_ns_;
  std::vector<std::size_t> names_;
  std::vector<std::int64_t> commands_;
};

Json track_json(const std::string& name, const std::string& group, const std::vector<Row>& rows) {
  Json track{{"name", name}, {"group", group}, {"rows", Json::array()}};
  for (const Row& row : rows) track["rows"].push_back(row.json());
  return track;
}

std::string group_of(std::optional<DeviceId> device) {
  return device ? fmt::format("device {}", index_of(*device)) : "host";
}

Json by_cause(const TimeByCause& time_ns) {
  Json object = Json::object();
  for (std::size_t cause = 0; cause < time_ns.size(); ++cause) {
    if (time_ns.at(cause) != 0) object[std::string(cause_names.at(cause))] = time_ns.at(cause);
  }
  return object;
}

/// The page's first names are the causes, and the layout's follow.
void add_layout(const Timeline& timeline, Json& page) {
  const Layout layout = lay_out(timeline);
  std::map<std::pair<std::uint32_t, Layout::Style>, std::size_t> names;
  for (const Layout::Track& track : layout.tracks) {
    std::vector<Row> rows;
    for (const Layout::Slice& slice : track.slices) {
      const auto [name, is_new] = names.try_emplace({slice.name, slice.style}, page["names"].size());
      if (is_new) page["names"].push_back({layout.names[slice.name], style_names.at(index_of(slice.style))});
      if (rows.size() <= slice.row) rows.resize(slice.row + 1);
      rows[slice.row].add(slice.time, name->second, slice.command);
    }
    if (!rows.empty()) page["tracks"].push_back(track_json(track.name, group_of(track.device), rows));
  }
}

}  // namespace

Json timeline_json(const Timeline& timeline) {
  const rules::Interval window = window_of(timeline);
  const auto shifted = [&](rules::Interval time) {
    return rules::Interval{time.begin_ns - window.begin_ns, time.end_ns - window.begin_ns};
  };
  Json page{{"simulated", timeline.simulated}, {"length_ns", window.length_ns()}, {"texts", timeline.texts},
            {"names", Json::array()},          {"tracks", Json::array()},         {"idle", Json::array()}};
  for (const std::string_view cause : cause_names) page["names"].push_back({cause, cause});

  const CriticalPath path = find_critical_path(timeline);
  std::vector<Row> links(1);
  for (const CriticalPath::Link& link : path.links)
    links[0].add(shifted(link.time), index_of(link.cause), link.command);
  page["critical"] = by_cause(path.time_ns);
  page["tracks"].push_back(track_json("critical path", "", links));
  for (const DeviceIdleness& device : explain_idleness(timeline)) {
    std::vector<Row> gaps(1);
    for (const auto& [time, cause] : device.gaps) gaps[0].add(shifted(time), index_of(cause));
    page["idle"].push_back({{"device", index_of(device.device)}, {"causes", by_cause(device.idle_ns)}});
    page["tracks"].push_back(track_json("idle, by cause", group_of(device.device), gaps));
  }
  add_layout(timeline, page);

  std::vector<std::uint32_t> labels;
  std::vector<std::uint32_t> places;
  for (const Timeline::Command& command : timeline.commands) {
    labels.push_back(command.label);
    places.push_back(command.place);
  }
  page["labels"] = labels;
  page["places"] = places;
  return page;
}

Json path_json(const rules::WaitForGraph& graph) {
  const std::vector<std::size_t> path = telling_path(graph);
  const bool is_cycle = path.size() > 1 && path.front() == path.back();
  Json links = Json::array();
  for (std::size_t place = 0; place < path.size() - (is_cycle ? 1 : 0); ++place) {
    const rules::WaitForGraph::Vertex& vertex = graph.vertices[path[place]];
    const auto edge = std::ranges::find_if(
        vertex.edges, [&](const auto& candidate) { return candidate.to == path.at(place + 1); });
    links.push_back(
        {{"name", vertex.name}, {"relation", edge != vertex.edges.end() ? edge->relation : vertex.dead_end}});
  }
  return {{"is_cycle", is_cycle}, {"links", links}};
}

std::string page_of(std::string_view command, const Json& data) {
  const auto text_of = [](std::string_view name) {
    return formats::find_shipped(name, page_files()).value().text;
  };
  std::string script = text_of("common") + text_of("charts");
  if (command == "run") script += text_of("timeline");
  script += text_of(command);
  // With no "<" in it, no name can end the script or begin a comment.
  const std::string json =
      boost::replace_all_copy(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
  return fmt::format(skeleton, fmt::arg("command", command), fmt::arg("style", text_of("style")),
                     fmt::arg("data", json), fmt::arg("script", script));
}

}  // namespace dagwright::report
