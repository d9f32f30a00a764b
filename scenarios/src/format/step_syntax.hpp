#pragma once

#include "dagwright/formats/yaml.hpp"
#include "dagwright/scenarios/scenario.hpp"
#include "keys.hpp"

namespace dagwright::scenarios {

/// A `send` may pass this without binding it, and is then only a signal.
inline constexpr std::string_view no_event_name = "nothing";

struct RecognisedStep {
  StepKind kind;  ///< `wait` is `wait_event` until its name has been looked up.
  const formats::Node& value;
};

/// Finds the step's one keyword. Throws `InputError` if it has none or several, has a key that this kind of
/// step does not take, or may not stand in this setting.
RecognisedStep recognise_step(const formats::Node& node, StepSetting setting);

/// By its place among `mode_names`.
inline AccessMode mode_at(std::size_t index) { return static_cast<AccessMode>(index + 1); }

}  // namespace dagwright::scenarios
