#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>

#include "dagwright/models/cost_model.hpp"

namespace dagwright {

struct TimeKey {
  Nanoseconds CostModel::* member;
  bool on_device = false;
};

struct SchedulerKey {
  std::size_t scheduler;
  Nanoseconds SchedulerCosts::* member;
};

struct NumberKey {
  std::int64_t CostModel::* member;
  std::int64_t low;
  std::int64_t high;
};

struct SwitchKey {
  bool CostModel::* member;
};

struct ModelKey {
  std::string name;
  std::variant<TimeKey, SchedulerKey, NumberKey, SwitchKey> field;
  std::string meaning;

  /// Null unless it is a time.
  template <class Model>
  auto* time_in(Model& model) const {
    if (const auto* const own = std::get_if<SchedulerKey>(&field))
      return &(model.schedulers.at(own->scheduler).*own->member);
    const auto* const time = std::get_if<TimeKey>(&field);
    return time != nullptr ? &(model.*time->member) : nullptr;
  }
};

std::span<const ModelKey> model_keys();

}  // namespace dagwright
