#include "copy_flow.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace dagwright::scenarios {
namespace {

using Mark = bool Allocation::*;

std::span<const StorageObject> members_of(const Scenario& scenario, const Reference& family) {
  return std::span(scenario.objects).subspan(family.base, family.count);
}

/// Carries a mark along copies, in time that is linear in them and in their families' members.
class Flow {
 public:
  Flow(Scenario& scenario, Mark mark) : scenario_(scenario), mark_(mark) {}

  /// Once any member of `cause` has the mark, all of `effect` get it.
  void connect(const Reference& cause, const Reference& effect) {
    std::vector<const Reference*>& effects = effects_[cause.base];
    effects.push_back(&effect);
    if (effects.size() > 1) return;
    for (const StorageObject& object : members_of(scenario_, cause)) {
      families_in_.emplace(object.allocation, cause.base);
      if (scenario_.allocations[object.allocation].*mark_) newly_marked_.push_back(object.allocation);
    }
  }

  void mark(const Reference& family) {
    if (!marked_families_.insert(family.base).second) return;
    for (const StorageObject& object : members_of(scenario_, family)) {
      if (!std::exchange(scenario_.allocations[object.allocation].*mark_, true))
        newly_marked_.push_back(object.allocation);
    }
  }

  void spread() {
    while (!newly_marked_.empty()) {
      const auto [first, last] = families_in_.equal_range(newly_marked_.back());
      newly_marked_.pop_back();
      for (auto family = first; family != last; family = families_in_.erase(family)) {
        for (const Reference* const effect : std::exchange(effects_[family->second], {})) mark(*effect);
      }
    }
  }

 private:
  Scenario& scenario_;
  Mark mark_;
  std::map<std::uint32_t, std::vector<const Reference*>> effects_;  ///< By the base of the cause.
  std::multimap<std::uint32_t, std::uint32_t> families_in_;         ///< Bases of causes, by allocation.
  std::set<std::uint32_t> marked_families_;
  std::vector<std::uint32_t> newly_marked_;
};

}  // namespace

// A copy between objects that each hold one whole word moves that word onto the other, and the remaining
// bytes to where they count only if the destination's do.
void mark_bytes_that_count(Scenario& scenario, const std::vector<CopyEnds>& copies) {
  const auto is_one_word = [&](const StorageObject& object) {
    return !object.is_sub_range && object.word_count == 1 &&
           scenario.words[object.first_word].range.size() == sizeof(std::uint64_t);
  };
  std::map<std::uint32_t, bool> plain_families;
  const auto is_plain = [&](const Reference& family) {
    const auto [known, is_new] = plain_families.try_emplace(family.base);
    const auto members = members_of(scenario, family);
    if (is_new) known->second = std::ranges::all_of(members, is_one_word);
    return known->second;
  };
  Flow flow(scenario, &Allocation::all_bytes_count);
  for (const auto& [from, to] : copies)
    is_plain(*from) && is_plain(*to) ? flow.connect(*to, *from) : flow.mark(*from);
  flow.spread();
}

void spread_opacity(Scenario& scenario, const std::vector<CopyEnds>& copies) {
  Flow flow(scenario, &Allocation::opaque);
  for (const auto& [from, to] : copies) flow.connect(*from, *to);
  flow.spread();
}

}  // namespace dagwright::scenarios
