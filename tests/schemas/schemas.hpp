#pragma once

#include <nlohmann/json.hpp>
#include <string>

// The JSON Schemas of schemas/, made from the tables that the parsers use.

namespace dagwright::schemas {

using Json = nlohmann::ordered_json;

Json scenario_schema();
Json policy_schema();
Json model_schema();

/// An object's schema, with the definitions that all three kinds of file share.
Json file_schema(const std::string& title, const Json& object);

inline Json reference_to(const std::string& definition) { return {{"$ref", "#/definitions/" + definition}}; }

/// Draft 7 ignores whatever stands beside a reference.
inline Json described(const std::string& definition, const std::string& meaning) {
  return {{"description", meaning}, {"allOf", Json::array({reference_to(definition)})}};
}

}  // namespace dagwright::schemas
