#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/formats/files.hpp"
#include "dagwright/formats/place.hpp"

namespace dagwright::formats {

/// A piece of a YAML document. Scalars are text, whatever they look like. An accessor for the wrong kind of
/// node throws `InputError`; `what` says in that message what was expected here.
class Node {
 public:
  struct Entry {
    const Node* key;
    const Node* value;

    const std::string& name() const { return key->text_; }
  };

  const Place& place() const { return place_; }
  bool is_scalar() const { return kind_ == Kind::scalar; }
  /// Of all the text within it, with aliases expanded.
  std::size_t expanded_bytes() const { return expanded_bytes_; }

  const std::string& text(std::string_view what) const;
  bool flag(std::string_view what) const;
  /// The index of this scalar among `words`.
  std::size_t one_of(std::string_view what, const std::vector<std::string>& words) const;

  /// Anything but a list counts as a list of itself, and nothing at all as an empty one.
  std::vector<const Node*> items() const;
  /// Nothing at all counts as an empty map.
  std::span<const Entry> entries(std::string_view what) const;

  /// Null if this is no map, or lacks the key.
  const Node* find(std::string_view key) const;
  const Node& require(std::string_view key, std::string_view owner) const;
  /// Throws at the first other key, and suggests the nearest of these.
  void allow_only(const std::vector<std::string>& keys, std::string_view owner) const;

 private:
  friend class DocumentBuilder;
  enum class Kind : std::uint8_t { scalar, list, map };

  bool is_nothing() const { return is_scalar() && text_.empty(); }

  Place place_;
  std::string text_;
  std::vector<const Node*> items_;
  std::vector<Entry> entries_;
  // These two count an alias as a copy.
  std::uint32_t expanded_values_ = 1;
  std::uint32_t expanded_bytes_ = 0;
  std::uint32_t height_ = 0;
  Kind kind_ = Kind::scalar;
};

/// One of our files: a single YAML map, whose `format` this release can read.
class Document {
 public:
  explicit Document(const Source& source);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Node& root() const { return nodes_.front(); }

 private:
  std::deque<Node> nodes_;
};

/// As a YAML scalar that reads back as exactly this text.
std::string yaml_quoted(std::string_view text);

}  // namespace dagwright::formats
