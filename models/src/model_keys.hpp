#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "dagwright/models/cost_model.hpp"

namespace dagwright {

struct TimeKey {
  Nanoseconds CostModel::*member;
};

struct NumberKey {
  std::int64_t CostModel::*member;
  std::int64_t low;
  std::int64_t high;
};

struct SwitchKey {
  bool CostModel::*member;
};

struct ModelKey {
  std::string_view name;
  std::variant<TimeKey, NumberKey, SwitchKey> field;
  std::string_view meaning;
};

std::span<const ModelKey> model_keys();

}  // namespace dagwright
