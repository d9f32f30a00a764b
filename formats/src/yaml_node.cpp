#include <fmt/format.h>

#include <algorithm>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/yaml.hpp"

namespace dagwright::formats {

const std::string& Node::text(std::string_view what) const {
  if (!is_scalar())
    fail(place_,
         fmt::format("{} must be a single value, not a {}", what, kind_ == Kind::map ? "map" : "list"));
  if (is_nothing()) fail(place_, fmt::format("{} needs a value", what));
  return text_;
}

bool Node::flag(std::string_view what) const { return parse_flag(text(what), place_, what); }

std::size_t Node::one_of(std::string_view what, const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, text(what));
  if (found == words.end()) fail(place_, unknown(what, text_, words));
  return static_cast<std::size_t>(found - words.begin());
}

std::vector<const Node*> Node::items() const {
  if (kind_ == Kind::list || is_nothing()) return items_;
  return {this};
}

std::span<const Node::Entry> Node::entries(std::string_view what) const {
  if (kind_ != Kind::map && !is_nothing()) {
    fail(place_, fmt::format("{} must be a map of keys and values, not {}", what,
                             is_scalar() ? quoted(text_) : "a list"));
  }
  return entries_;
}

const Node* Node::find(std::string_view key) const {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.name() == key; });
  return found == entries_.end() ? nullptr : found->value;
}

const Node& Node::require(std::string_view key, std::string_view owner) const {
  const Node* const value = find(key);
  if (value == nullptr) fail(place_, fmt::format("{} needs '{}'", owner, key));
  return *value;
}

void Node::allow_only(const std::vector<std::string>& keys, std::string_view owner) const {
  for (const Entry& entry : entries(owner)) {
    if (std::ranges::contains(keys, entry.name())) continue;
    fail(entry.key->place_, fmt::format("in {}: {}", owner, unknown("key", entry.name(), keys)));
  }
}

}  // namespace dagwright::formats
