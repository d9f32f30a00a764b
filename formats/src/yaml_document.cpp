#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "dagwright/formats/yaml.hpp"

namespace dagwright::formats {
namespace {

constexpr std::uint32_t max_depth = 64;
constexpr std::uint64_t max_expanded_nodes = 10'000'000;
constexpr std::string_view current_format = "1";

const char* chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

}  // namespace

/// Builds nodes from libyaml's events, which lets limits hold before anything large exists.
class DocumentBuilder {
 public:
  DocumentBuilder(const Source& source, std::deque<Node>& nodes)
      : text_(source.text), file_(Place::named(source.name)), nodes_(nodes) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
  }
  DocumentBuilder(const DocumentBuilder&) = delete;
  DocumentBuilder& operator=(const DocumentBuilder&) = delete;
  ~DocumentBuilder() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  void build() {
    advance();
    if (advance() == YAML_STREAM_END_EVENT) fail({file_.source, 1, 1}, "the file is empty");
    advance();
    read_node(0);
    advance();
    if (advance() != YAML_STREAM_END_EVENT)
      fail(here(), "a second YAML document begins here; a file holds one");
  }

 private:
  Place place_of(const yaml_mark_t& mark) const {
    return {file_.source, static_cast<std::uint32_t>(mark.line + 1),
            static_cast<std::uint32_t>(mark.column + 1)};
  }
  Place here() const { return place_of(event_.start_mark); }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) report_syntax_error();
    return event_.type;
  }

  [[noreturn]] void report_syntax_error() const {
    const std::string problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      const std::string_view before = text_.substr(0, parser_.problem_offset);
      const auto line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
      fail(place_of({0, line, before.size() - (before.rfind('\n') + 1)}),
           "this is not UTF-8 text: " + problem);
    }
    const Place place = place_of(parser_.problem_mark);
    if (parser_.buffer.pointer != nullptr && *parser_.buffer.pointer == '\t') {
      fail(place, "YAML does not allow a tab here; indent with spaces");
    }
    if (parser_.context == nullptr) fail(place, "bad YAML: " + problem);
    fail(place, fmt::format("bad YAML: {} {} that starts on line {}", problem, parser_.context,
                            parser_.context_mark.line + 1));
  }

  const Node& read_node(std::uint32_t depth) {
    const Place place = here();
    const Node& node = event_.type == YAML_ALIAS_EVENT ? read_alias() : read_new_node(depth);
    if (depth + node.height_ > max_depth) refuse_nesting(place);
    if (node.expanded_size_ > max_expanded_nodes) {
      fail(place, fmt::format("with its aliases expanded this holds more than the limit of {} values",
                              max_expanded_nodes));
    }
    return node;
  }

  [[noreturn]] static void refuse_nesting(const Place& place) {
    fail(place, fmt::format("nested deeper than the limit of {} levels", max_depth));
  }

  const Node& read_alias() {
    const auto found = anchors_.find(chars(event_.data.alias.anchor));
    if (found == anchors_.end())
      fail(here(), "no complete anchor is named " + quoted(chars(event_.data.alias.anchor)));
    return *found->second;
  }

  const Node& read_new_node(std::uint32_t depth) {
    if (depth > max_depth) refuse_nesting(here());
    if (nodes_.size() > max_expanded_nodes)
      fail(here(), fmt::format("the file holds more than the limit of {} values", max_expanded_nodes));
    Node& node = nodes_.emplace_back();
    node.place_ = here();
    // The anchor is the first member of all three kinds of event.
    const std::string anchor = event_.data.scalar.anchor != nullptr ? chars(event_.data.scalar.anchor) : "";
    if (event_.type == YAML_SCALAR_EVENT) {
      node.text_.assign(chars(event_.data.scalar.value), event_.data.scalar.length);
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
      map.entries_.push_back({&key, &read_child(map, depth)});
    }
  }

  const Node& read_child(Node& parent, std::uint32_t depth) {
    const Node& child = read_node(depth + 1);
    parent.expanded_size_ += child.expanded_size_;
    parent.height_ = std::max(parent.height_, child.height_ + 1);
    return child;
  }

  std::string_view text_;
  Place file_;
  std::deque<Node>& nodes_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, const Node*> anchors_;
};

Document::Document(const Source& source) {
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
