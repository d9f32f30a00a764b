// Reads `buffers` and `memory`, and lays out the words that carry data.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "declarations.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;

constexpr std::size_t max_objects = 1'000'000;
constexpr std::int64_t max_total_bytes = std::int64_t{256} << 30;
constexpr std::size_t max_within_depth = 64;
constexpr std::size_t word_bytes = 8;

class StorageReader {
 public:
  StorageReader(Declarations& declarations, Scenario& scenario)
      : declarations_(declarations), scenario_(scenario) {}

  void read(const Node& root) {
    declare(root.find("buffers"), NameKind::buffer);
    declare(root.find("memory"), NameKind::memory);
    for (const std::string& name : in_file_order_) define(name, 0);
  }

 private:
  struct Pending {
    const Node* node;
    Family family;
    bool defined = false;
  };

  void declare(const Node* section, NameKind kind) {
    if (section == nullptr) return;
    for (const Node::Entry& entry : section->entries(kind == NameKind::buffer ? "buffers" : "memory")) {
      const Family family = declarations_.family(*entry.value, kind, scenario_.objects.size(), max_objects);
      declarations_.names.declare(entry.name(), entry.key->place(), family);
      scenario_.objects.resize(scenario_.objects.size() + family.count);
      pending_[entry.name()] = {entry.value, family};
      in_file_order_.push_back(entry.name());
    }
  }

  /// What an object lies within is defined first, wherever the file declares it.
  void define(const std::string& name, std::size_t depth) {
    Pending& pending = pending_.at(name);
    if (pending.defined) return;
    const Node& node = *pending.node;
    if (depth > max_within_depth)
      fail(node.place(),
           fmt::format("{} lies within itself, or more than {} others", name, max_within_depth));
    const bool tracked = pending.family.kind == NameKind::buffer;
    if (!node.is_scalar())
      node.allow_only(names_of(tracked ? buffer_keys() : memory_keys()), tracked ? "a buffer" : "memory");
    const Node& size_node = node.is_scalar() ? node : node.require("size", name);
    const auto size =
        static_cast<std::size_t>(declarations_.number(size_node, "the size", 1, max_total_bytes));
    if (const Node* const within = node.find("within")) {
      define_sub_ranges(name, pending, *within, size, depth);
    } else {
      define_allocations(name, pending, size);
    }
    pending.defined = true;
  }

  void define_allocations(const std::string& name, const Pending& pending, std::size_t size) {
    const Node& node = *pending.node;
    if (const Node* const offset = node.find("offset")) fail(offset->place(), "offset needs within");
    total_bytes_ += static_cast<std::int64_t>(size) * pending.family.count;
    if (total_bytes_ > max_total_bytes) {
      fail(node.place(),
           fmt::format("buffers and memory add up to more than the limit of {} GiB", max_total_bytes >> 30));
    }
    Allocation allocation;
    allocation.tracked = pending.family.kind == NameKind::buffer;
    allocation.size = size;
    if (const Node* const place = node.find("place")) read_place(*place, allocation);
    for (std::uint32_t index = 0; index < pending.family.count; ++index) {
      allocation.name = member_name(name, pending.family, index);
      scenario_.objects[pending.family.base + index] = {
          allocation.name, static_cast<std::uint32_t>(scenario_.allocations.size()), {0, size}};
      scenario_.allocations.push_back(allocation);
    }
  }

  void read_place(const Node& place, Allocation& allocation) const {
    const std::string& text = place.text("place");
    if (formats::is_identifier(text) && !declarations_.scope.params.contains(text)) {
      allocation.kind =
          place.one_of("place", host_place_names()) == 0 ? MemoryKind::pinned : MemoryKind::pageable;
    } else {
      allocation.device =
          static_cast<DeviceId>(declarations_.number(place, "the device", 0, scenario_.devices - 1));
    }
  }

  /// With a count, the members lie one after another.
  void define_sub_ranges(const std::string& name, const Pending& pending, const Node& within,
                         std::size_t size, std::size_t depth) {
    const Node& node = *pending.node;
    if (const Node* const place = node.find("place"))
      fail(place->place(), "memory within other memory has that memory's place");
    const Reference reference = declarations_.names.refer(within, {pending.family.kind}, declarations_.scope);
    define(reference.name, depth + 1);
    const StorageObject parent = scenario_.objects[reference.member({})];
    const Node* const offset_node = node.find("offset");
    const auto offset = static_cast<std::size_t>(
        offset_node != nullptr ? declarations_.number(*offset_node, "offset", 0, max_total_bytes) : 0);
    if (const std::size_t end = offset + size * pending.family.count; end > parent.range.size()) {
      fail(node.place(), fmt::format("{} ends at byte {}, but {} has only {}", name, end, parent.name,
                                     parent.range.size()));
    }
    for (std::uint32_t index = 0; index < pending.family.count; ++index) {
      const std::size_t begin = parent.range.begin + offset + index * size;
      scenario_.objects[pending.family.base + index] = {
          member_name(name, pending.family, index), parent.allocation, {begin, begin + size}, true};
    }
  }

  Declarations& declarations_;
  Scenario& scenario_;
  std::map<std::string, Pending> pending_;
  std::vector<std::string> in_file_order_;
  std::int64_t total_bytes_ = 0;
};

}  // namespace

// A word never crosses an object's edge, so an object holds each word wholly or not at all.
void lay_out_words(Scenario& scenario) {
  scenario.words.clear();
  using Edge = std::pair<std::uint32_t, std::size_t>;
  std::map<Edge, bool> starts_object;
  for (const StorageObject& object : scenario.objects) {
    if (scenario.allocations[object.allocation].opaque) continue;
    starts_object[{object.allocation, object.range.begin}] = true;
    starts_object.emplace(Edge{object.allocation, object.range.end}, false);
  }
  for (auto edge = starts_object.begin(); edge != starts_object.end(); ++edge) {
    if (!edge->second) continue;
    const auto [allocation, offset] = edge->first;
    scenario.words.push_back(
        {allocation, {offset, std::min(offset + word_bytes, std::next(edge)->first.second)}});
  }
  const auto first_word_from = [&](std::uint32_t allocation, std::size_t offset) {
    const auto word = std::ranges::partition_point(scenario.words, [&](const Word& candidate) {
      return Edge{candidate.allocation, candidate.range.begin} < Edge{allocation, offset};
    });
    return static_cast<std::uint32_t>(word - scenario.words.begin());
  };
  for (StorageObject& object : scenario.objects) {
    object.first_word = first_word_from(object.allocation, object.range.begin);
    object.word_count = first_word_from(object.allocation, object.range.end) - object.first_word;
  }
}

void read_storage(const Node& root, Declarations& declarations, Scenario& scenario) {
  StorageReader(declarations, scenario).read(root);
  lay_out_words(scenario);
}

}  // namespace dagwright::scenarios
