#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <unordered_set>

#include "dagwright/formats/yaml.hpp"
#include "yaml_events.hpp"

namespace dagwright::formats {
namespace {

constexpr std::uint32_t max_depth = 64;
constexpr std::uint32_t max_values = 10'000'000;
constexpr std::uint32_t max_expanded_bytes = std::uint32_t{128} << 20;
constexpr std::string_view current_format = "1";

const char* chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

[[noreturn]] void refuse_nesting(const Place& place) {
  fail(place, fmt::format("nested deeper than the limit of {} levels", max_depth));
}

/// A node takes some sixty times the bytes of the shortest value, so a long file is counted before any is
/// made.
void require_few_values(const Source& source) {
  if (source.text.size() <= max_values) return;
  YamlEvents events(source);
  std::uint32_t values = 0;
  std::uint32_t depth = 0;
  for (yaml_event_type_t type{}; (type = events.advance()) != YAML_STREAM_END_EVENT;) {
    const bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) --depth;
    if (opens && depth++ > max_depth) refuse_nesting(events.here());
    if ((opens || type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT) && ++values > max_values)
      fail(events.here(), fmt::format("the file holds more than the limit of {} values", max_values));
  }
}

}  // namespace

/// Builds nodes from libyaml's events, which lets limits hold before anything large exists.
class DocumentBuilder {
 public:
  DocumentBuilder(const Source& source, std::deque<Node>& nodes) : events_(source), nodes_(nodes) {}

  void build() {
    advance();
    if (advance() == YAML_STREAM_END_EVENT) fail({here().source, 1, 1}, "the file is empty");
    advance();
    read_node(0);
    advance();
    if (advance() != YAML_STREAM_END_EVENT)
      fail(here(), "a second YAML document begins here; a file holds one");
  }

 private:
  yaml_event_type_t advance() { return events_.advance(); }
  Place here() const { return events_.here(); }

  const Node& read_node(std::uint32_t depth) {
    return event_.type == YAML_ALIAS_EVENT ? read_alias() : read_new_node(depth);
  }

  const Node& read_alias() {
    const auto found = anchors_.find(chars(event_.data.alias.anchor));
    if (found == anchors_.end())
      fail(here(), "no complete anchor is named " + quoted(chars(event_.data.alias.anchor)));
    return *found->second;
  }

  const Node& read_new_node(std::uint32_t depth) {
    if (depth > max_depth) refuse_nesting(here());
    Node& node = nodes_.emplace_back();
    node.place_ = here();
    // The anchor is the first member of all three kinds of event.
    const std::string anchor = event_.data.scalar.anchor != nullptr ? chars(event_.data.scalar.anchor) : "";
    if (event_.type == YAML_SCALAR_EVENT) {
      node.text_.assign(chars(event_.data.scalar.value), event_.data.scalar.length);
      node.expanded_bytes_ = static_cast<std::uint32_t>(node.text_.size());
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      node.kind_ = Node::Kind::list;
      while (advance() != YAML_SEQUENCE_END_EVENT) node.items_.push_back(&read_child(node, depth));
    } else {
      read_map(node, depth);
    }
    if (!anchor.empty()) anchors_[anchor] = &node;
    return node;
  }

  void read_map(Node& map, std::uint32_t depth) {
    map.kind_ = Node::Kind::map;
    std::unordered_set<std::string_view> keys;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const Node& key = read_child(map, depth);
      if (!keys.insert(key.text("a key")).second) fail(key.place_, "duplicate key " + quoted(key.text_));
      advance();
      const Node& value = read_child(map, depth);
      if (value.is_nothing() && !map.entries_.empty()) refuse_split_number(*map.entries_.back().value, key);
      map.entries_.push_back({&key, &value});
    }
  }

  /// In {time: 1,5 us} the comma ends the value, and the rest looks like a key.
  static void refuse_split_number(const Node& before, const Node& key) {
    const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
    if (before.text_.empty() || !is_digit(before.text_.back()) || !is_digit(key.text_.front()) ||
        before.place_.line != key.place_.line)
      return;
    fail(key.place_, fmt::format("stray {} after a comma; write numbers as 1.5 and 1000", quoted(key.text_)));
  }

  const Node& read_child(Node& parent, std::uint32_t depth) {
    const Place place = here();
    const Node& child = read_node(depth + 1);
    if (depth + 1 + child.height_ > max_depth) refuse_nesting(place);
    constexpr std::string_view too_large = "with its aliases expanded this holds more than the limit of";
    if ((parent.expanded_values_ += child.expanded_values_) > max_values)
      fail(place, fmt::format("{} {} values", too_large, max_values));
    if ((parent.expanded_bytes_ += child.expanded_bytes_) > max_expanded_bytes)
      fail(place, fmt::format("{} {} MiB of text", too_large, max_expanded_bytes >> 20));
    parent.height_ = std::max(parent.height_, child.height_ + 1);
    return child;
  }

  YamlEvents events_;
  const yaml_event_t& event_ = events_.current();
  std::deque<Node>& nodes_;
  std::map<std::string, const Node*> anchors_;
};

Document::Document(const Source& source) {
  require_few_values(source);
  DocumentBuilder(source, nodes_).build();
  root().entries("the file");
  const Node* const format = root().find("format");
  if (format != nullptr && format->text("format") != current_format) {
    fail(format->place(),
         fmt::format("this release reads format {}, not {}", current_format, quoted(format->text("format"))));
  }
}

std::string yaml_quoted(std::string_view text) {
  // fmt's escapes (\\, \", \n, \xNN, \uNNNN, \UNNNNNNNN) are all YAML's too.
  return fmt::format("{:?}", text);
}

}  // namespace dagwright::formats
