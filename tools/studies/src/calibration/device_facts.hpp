#pragma once

#include "dagwright/formats/settings.hpp"
#include "probe.hpp"

namespace dagwright::studies {

/// The model's keys that a driver states, or that one experiment settles. `machine` was opened with
/// `options`.
formats::Overrides find_facts(Machine& machine, const OpenOptions& options);

}  // namespace dagwright::studies
