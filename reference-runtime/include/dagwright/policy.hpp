#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/scheduling/placement.hpp"
#include "dagwright/scheduling/scheduler.hpp"

namespace dagwright {

/// Holds a legal value for every option of its scheduler.
using OptionValues = std::map<std::string, std::string, std::less<>>;

/// One option of a scheduler. Its value is one of `words` or, if `max_number` is not 0, a number from
/// `min_number` to it.
struct OptionSpec {
  std::string name;
  std::string default_value;
  std::vector<std::string> words;
  std::uint32_t max_number = 0;
  std::string meaning;
  std::uint32_t min_number = 1;

  bool accepts(std::string_view value) const;
  std::string legal_values() const;
  /// The place among `words` of the option's value.
  std::size_t word_index(const OptionValues& values) const;
};

/// What a runtime promises beyond SYCL. A hang for want of something that it does not promise is the
/// program's.
struct Promises {
  bool starts_unasked = false;  ///< A ready command starts without a wait or a flush.
  bool host_tasks_at_once = false;
};

struct SchedulerType {
  std::string name;
  std::vector<OptionSpec> options;
  std::function<SchedulerFactory(const OptionValues&)> configure;
  bool starts_unasked = false;
};

SchedulerType native_scheduler(const Placements& placements = shipped_placements());
SchedulerType dpcpp_scheduler();
SchedulerType acpp_scheduler(const Placements& placements = shipped_placements());

}  // namespace dagwright
