#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

#include "dagwright/formats/files.hpp"
#include "dagwright/rules/timeline.hpp"
#include "dagwright/rules/wait_for_graph.hpp"

namespace dagwright::report {

using Json = nlohmann::ordered_json;

/// One HTML file that needs no other. `command` is `run`, `compare`, `check` or `verify`; `page/types.d.ts`
/// says what `data` holds for each.
std::string page_of(std::string_view command, const Json& data);

/// Its tracks, its critical path and why its devices were idle.
Json timeline_json(const rules::Timeline& timeline);
/// The cycle or chain that tells of a hang.
Json path_json(const rules::WaitForGraph& graph);

std::span<const formats::ShippedFile> page_files();

}  // namespace dagwright::report
