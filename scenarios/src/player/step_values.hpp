#pragma once

#include <cstddef>
#include <cstdint>

#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

// What a step comes to in one round of its loops, and the faults that show only then. Each throws
// `InputError`.

std::int64_t rounds_of(const Step& loop, Indexes indexes);

/// Counts the members that one step's lists name, since a short list of ranges can name billions.
class NamedCount {
 public:
  explicit NamedCount(const Step& step) : step_(step) {}

  Reference::Span add(Reference::Span members) {
    if ((count_ += members.last - members.first + 1) > most) refuse();
    return members;
  }

 private:
  static constexpr std::int64_t most = 1'000'000;
  [[noreturn]] void refuse() const;

  const Step& step_;
  std::int64_t count_ = 0;
};

/// Calls `visit(object, mode)` with the place in the scenario's table of each object that the step accesses.
template <class Visit>
void for_each_access(const Step& step, Indexes indexes, const Visit& visit) {
  NamedCount count(step);
  for (const auto& [objects, mode] : step.accesses) {
    const Reference::Span members = count.add(objects.span(indexes));
    for (std::int64_t member = members.first; member <= members.last; ++member)
      visit(objects.base + static_cast<std::uint32_t>(member), mode);
  }
}

/// For a parameter that has one.
std::int64_t whole_of(const Parameter& parameter, Indexes indexes);

/// Of a copy or fill. A null end is `host`, or the source that a fill lacks.
std::size_t bytes_of(const Step& step, Indexes indexes, const StorageObject* from, const StorageObject* to);

[[noreturn]] void refuse_disposed(const Scenario& scenario, const StorageObject& object,
                                  const formats::Place& place);
[[noreturn]] void refuse_words(const Step& command, std::size_t words);
[[noreturn]] void refuse_release(const Step& release, const StorageObject& object);
[[noreturn]] void refuse_unreleased(const Step& acquire, const StorageObject& object);

}  // namespace dagwright::scenarios
