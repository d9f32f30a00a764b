#pragma once

#include <string>

#include "dagwright/rules/timeline.hpp"

namespace dagwright::report {

/// In the JSON Trace Event Format, which Perfetto and chrome://tracing open.
std::string trace_file_of(const rules::Timeline& timeline);

}  // namespace dagwright::report
