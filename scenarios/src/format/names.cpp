#include "names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace dagwright::scenarios {

using formats::fail;
using formats::quoted;

Reference::Span Reference::checked_span(std::int64_t low, Indexes indexes) const {
  const Span members{low, last ? last->evaluate(indexes) : low};
  if (members.first > members.last) return {0, -1};
  if (count != 0 && (members.first < 0 || std::cmp_greater_equal(members.last, count))) {
    fail(first->place(),
         fmt::format("{} is out of range: the indexes of {} are 0 to {}",
                     spelled(members.first < 0 ? members.first : members.last), name, count - 1));
  }
  constexpr std::uint64_t longest_range = 1'000'000;
  if (static_cast<std::uint64_t>(members.last) - static_cast<std::uint64_t>(members.first) >= longest_range ||
      members.last == INT64_MAX) {
    fail(first->place(), fmt::format("the range is above the limit of {} members", longest_range));
  }
  return members;
}

std::string Reference::spelled(std::int64_t index) const {
  return first ? fmt::format("{}({})", name, index) : name;
}

Spelling Spelling::of(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) return {std::string(text), std::nullopt};
  std::string_view name = text.substr(0, open);
  name = name.substr(0, name.find_last_not_of(' ') + 1);
  if (!formats::is_name(name)) return {std::string(text), std::nullopt};
  return {std::string(name), std::string(text.substr(open + 1, text.size() - open - 2))};
}

std::string_view word_for(NameKind kind) {
  constexpr std::array<std::string_view, 4> words{"queue", "buffer", "memory", "kernel"};
  return words.at(index_of(kind));
}

void NameTable::declare(const std::string& name, const formats::Place& place, const Family& family) {
  if (!formats::is_name(name) && (family.kind != NameKind::kernel || family.indexed)) {
    fail(place, fmt::format("{} cannot be a name: use letters, digits, '_', '-' and '.'", quoted(name)));
  }
  // Each member has a copy of it.
  if (constexpr std::size_t longest = 128; family.indexed && name.size() > longest)
    fail(place, fmt::format("a name with a count is longer than the limit of {} bytes", longest));
  if (name == "host" && (family.kind == NameKind::buffer || family.kind == NameKind::memory)) {
    fail(place, "the name 'host' is taken: in a copy it stands for pinned memory");
  }
  if (const auto [existing, added] = families_.emplace(name, family); !added) {
    fail(place, fmt::format("{} already names a {}", quoted(name), word_for(existing->second.kind)));
  }
}

const Family* NameTable::find(std::string_view name) const {
  const auto found = families_.find(name);
  return found == families_.end() ? nullptr : &found->second;
}

std::vector<std::string> NameTable::names(std::initializer_list<NameKind> kinds) const {
  std::vector<std::string> names;
  for (const auto& [name, family] : families_) {
    if (std::ranges::contains(kinds, family.kind)) names.push_back(name);
  }
  return names;
}

Reference NameTable::refer(const formats::Node& node, std::initializer_list<NameKind> kinds,
                           const formats::Scope& scope, bool may_be_range) const {
  std::string wanted;
  for (const NameKind kind : kinds)
    wanted += fmt::format("{}{}", wanted.empty() ? "" : " or ", word_for(kind));
  const std::string& text = node.text("the name of the " + wanted);
  const Spelling spelling = find(text) != nullptr ? Spelling{text, std::nullopt} : Spelling::of(text);
  const Family* const family = find(spelling.name);
  if (family == nullptr) fail(node.place(), formats::unknown(wanted, spelling.name, names(kinds)));
  if (!std::ranges::contains(kinds, family->kind)) {
    fail(node.place(), fmt::format("{} is declared as {}, but this takes {}", quoted(spelling.name),
                                   word_for(family->kind), wanted));
  }
  if (family->indexed && !spelling.index) {
    fail(node.place(), fmt::format("{0} has a count, so it needs an index, from {0}(0) to {0}({1})",
                                   spelling.name, family->count - 1));
  }
  if (!family->indexed && spelling.index)
    fail(node.place(), fmt::format("{} has no count, so it takes no index", spelling.name));
  Reference reference{spelling.name, family->base, family->count, {}, {}};
  read_index(reference, spelling, node.place(), scope, may_be_range);
  return reference;
}

void read_index(Reference& reference, const Spelling& spelling, const formats::Place& place,
                const formats::Scope& scope, bool may_be_range) {
  if (!spelling.index) return;
  const std::string_view text = *spelling.index;
  const std::size_t dots = text.find("..");
  if (dots != std::string_view::npos) {
    if (!may_be_range) fail(place, "a range can stand only in a list: read, write, read_write or after");
    reference.last = formats::parse_number(text.substr(dots + 2), place, scope);
  }
  reference.first = formats::parse_number(text.substr(0, dots), place, scope);
}

Reference::Span possible_members(const Reference& reference) {
  Reference::Span members{0, std::int64_t{reference.count} - 1};
  const std::optional<Expression>& last = reference.last ? reference.last : reference.first;
  if (reference.first && reference.first->is_constant())
    members.first = std::max(members.first, reference.first->evaluate());
  if (last && last->is_constant()) members.last = std::min(members.last, last->evaluate());
  if (members.first > members.last) return {0, -1};
  return {reference.base + members.first, reference.base + members.last};
}

}  // namespace dagwright::scenarios
