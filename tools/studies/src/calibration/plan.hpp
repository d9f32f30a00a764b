#pragma once

#include "dagwright/formats/settings.hpp"
#include "probe.hpp"

namespace dagwright::studies {

/// All that is measured on a device with these facts, in the order in which it is fitted.
std::vector<ProbeGroup> probe_groups(const formats::Overrides& facts, bool has_peer);

/// The costs that turn a model into one of the `null` device on the same host.
formats::Overrides without_driver(formats::Overrides costs);

}  // namespace dagwright::studies
