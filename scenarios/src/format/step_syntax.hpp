#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dagwright/formats/yaml.hpp"
#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

enum class StepSetting : std::uint8_t { thread, host_task };

struct RecognisedStep {
  StepKind kind;  ///< `wait` is `wait_event` until its name has been looked up.
  const formats::Node& value;
};

/// Finds the step's one keyword. Throws `InputError` if it has none or several, has a key that this kind of
/// step does not take, or may not stand in this setting.
RecognisedStep recognise_step(const formats::Node& node, StepSetting setting);

inline std::vector<std::string> mode_names() { return {"read", "write", "read_write"}; }
/// By its place among those names.
inline AccessMode mode_at(std::size_t index) { return static_cast<AccessMode>(index + 1); }

}  // namespace dagwright::scenarios
