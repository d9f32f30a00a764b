#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace dagwright::test {

/// The file in schemas/ for "scenario", "policy" or "model".
nlohmann::json stored_schema(const std::string& kind);

/// Reads the YAML as an editor does, with the types of YAML 1.2, and gives it to Valijson.
bool is_valid(const std::string& kind, const std::string& yaml);

}  // namespace dagwright::test
