#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/scenarios/scenario.hpp"

// Every key and word of a scenario file. The parser allows just these, and the JSON Schema is made from them.

namespace dagwright::scenarios {

struct Key {
  std::string_view name;
  std::string_view shape;  ///< Of its value: a definition of the schema.
  std::string_view meaning;
};

std::vector<std::string> names_of(std::span<const Key> keys);

std::span<const Key> scenario_keys();
std::span<const Key> queue_keys();
std::span<const Key> buffer_keys();
std::span<const Key> memory_keys();
std::span<const Key> kernel_keys();

enum class StepSetting : std::uint8_t { thread, host_task };

struct StepSyntax {
  StepKind kind;
  Key keyword;
  std::vector<Key> options;

  bool is_legal_in(StepSetting setting) const;
};

std::span<const StepSyntax> step_syntaxes();

// Each in the order of its enumeration.
inline std::vector<std::string> priority_names() { return {"low", "normal", "high"}; }
inline std::vector<std::string> host_place_names() { return {"pinned", "pageable"}; }
inline std::vector<std::string> mode_names() { return {"read", "write", "read_write"}; }
inline std::vector<std::string> parameter_type_names() { return {"int", "long", "float", "double"}; }

}  // namespace dagwright::scenarios
