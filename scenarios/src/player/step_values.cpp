#include "step_values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace dagwright::scenarios {

std::int64_t rounds_of(const Step& loop, Indexes indexes) {
  const std::int64_t rounds = loop.amount->evaluate(indexes);
  if (rounds < 0)
    formats::fail(loop.amount->place(), fmt::format("the number of rounds is negative: {}", rounds));
  return loop.body.empty() ? 0 : rounds;
}

void NamedCount::refuse() const {
  formats::fail(step_.place, fmt::format("this step's lists name more than the limit of {} members", most));
}

std::int64_t whole_of(const Parameter& parameter, Indexes indexes) {
  return parameter.type == Parameter::Type::int32
             ? parameter.whole->evaluate_within(INT32_MIN, UINT32_MAX, "a 32-bit parameter", indexes)
             : parameter.whole->evaluate(indexes);
}

std::size_t bytes_of(const Step& step, Indexes indexes, const StorageObject* from, const StorageObject* to) {
  std::size_t bytes =
      std::min(from != nullptr ? from->range.size() : SIZE_MAX, to != nullptr ? to->range.size() : SIZE_MAX);
  if (step.amount)
    bytes = static_cast<std::size_t>(
        step.amount->evaluate_within(1, static_cast<std::int64_t>(bytes), "bytes", indexes));
  if (from != nullptr && to != nullptr && from->allocation == to->allocation &&
      from->range.begin < to->range.begin + bytes && to->range.begin < from->range.begin + bytes) {
    formats::fail(step.place, fmt::format("the ends of this copy, {} and {}, overlap", from->name, to->name));
  }
  return bytes;
}

void refuse_disposed(const Scenario& scenario, const StorageObject& object, const formats::Place& place) {
  formats::fail(place, object.name + " is used after " +
                           (scenario.allocations[object.allocation].tracked ? "destroy" : "free"));
}

void refuse_words(const Step& command, std::size_t words) {
  formats::fail(command.place, fmt::format("this touches {} objects and sub-ranges, above the limit of {}",
                                           words, max_words_per_command));
}

void refuse_release(const Step& release, const StorageObject& object) {
  formats::fail(release.place, "this thread holds no accessor on " + object.name);
}

void refuse_unreleased(const Step& acquire, const StorageObject& object) {
  formats::fail(acquire.place, "the thread ends without releasing " + object.name);
}

}  // namespace dagwright::scenarios
