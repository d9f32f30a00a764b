#include "format/keys.hpp"
#include "schemas.hpp"

namespace dagwright::schemas {
namespace {

using scenarios::Key;
using scenarios::StepSetting;

Json object_of(std::span<const Key> keys, const Json& type = "object") {
  Json object{{"type", type}, {"additionalProperties", false}};
  for (const auto& [name, shape, meaning] : keys)
    object["properties"][std::string(name)] = described(std::string(shape), std::string(meaning));
  return object;
}

Json any_of(const Json& one, const Json& other) { return {{"anyOf", Json::array({one, other})}}; }

/// A lone item will do for a list, and nothing at all for an empty one.
Json list_of(const std::string& item) {
  return any_of({{"type", Json::array({"array", "null"})}, {"items", reference_to(item)}},
                reference_to(item));
}

const Json object_or_nothing = Json::array({"object", "null"});

Json map_of(const Json& value) { return {{"type", object_or_nothing}, {"additionalProperties", value}}; }

Json storage_of(std::span<const Key> keys) {
  Json object = object_of(keys);
  object["required"] = {"size"};
  return map_of(any_of(object, reference_to("number")));
}

void define_steps(Json& definitions) {
  for (const scenarios::StepSyntax& syntax : scenarios::step_syntaxes()) {
    std::vector<Key> keys{syntax.keyword};
    keys.insert(keys.end(), syntax.options.begin(), syntax.options.end());
    Json step = object_of(keys);
    step["required"] = {syntax.keyword.name};
    for (const Key& option : syntax.options) {
      if (option.name == "to" || option.name == "via" || option.shape == "steps")
        step["required"].push_back(option.name);
    }
    const std::string name = "step_" + std::string(syntax.keyword.name);
    definitions[name] = step;
    if (syntax.is_legal_in(StepSetting::thread)) definitions["step"]["anyOf"].push_back(reference_to(name));
    if (syntax.is_legal_in(StepSetting::host_task))
      definitions["host_task_step"]["anyOf"].push_back(reference_to(name));
  }
  definitions["steps"] = list_of("step");
  definitions["host_task_steps"] = list_of("host_task_step");
}

void define_values(Json& definitions) {
  definitions.update(Json::parse(R"({
    "note": {"type": ["string", "number", "boolean", "null"]},
    "number": {"type": ["integer", "string"], "minLength": 1},
    "real": {"type": ["number", "string"], "minLength": 1},
    "share": {"type": ["number", "string"], "minLength": 1, "exclusiveMinimum": 0, "maximum": 1}
  })"));
  definitions["names"] = list_of("text");
  definitions["numbers"] = list_of("number");
  definitions["extent"] =
      any_of({{"type", "array"}, {"items", reference_to("number")}, {"minItems", 1}, {"maxItems", 3}},
             reference_to("number"));
  definitions["priority"] = {{"enum", scenarios::priority_names()}};
  definitions["mode"] = {{"enum", scenarios::mode_names()}};
  // Any other word may be a param.
  definitions["place"] = any_of({{"enum", scenarios::host_place_names()}}, reference_to("number"));
  Json typed{{"type", "object"}, {"additionalProperties", false}, {"minProperties", 1}, {"maxProperties", 1}};
  for (const std::string& type : scenarios::parameter_type_names())
    typed["properties"][type] = described("real", "A number that is passed as " + type);
  definitions["kernel_param"] = any_of(typed, reference_to("real"));
  definitions["kernel_params"] = list_of("kernel_param");
}

}  // namespace

Json scenario_schema() {
  Json schema = object_of(scenarios::scenario_keys());
  schema["required"] = {"threads"};
  Json& definitions = schema["definitions"];
  definitions["params"] = map_of(reference_to("real"));
  definitions["queues"] = map_of(object_of(scenarios::queue_keys(), object_or_nothing));
  definitions["buffers"] = storage_of(scenarios::buffer_keys());
  definitions["memory"] = storage_of(scenarios::memory_keys());
  definitions["kernels"] = map_of(object_of(scenarios::kernel_keys(), object_or_nothing));
  definitions["threads"] = {
      {"type", "object"}, {"minProperties", 1}, {"additionalProperties", reference_to("steps")}};
  define_steps(definitions);
  define_values(definitions);
  return file_schema("dagwright scenario", schema);
}

}  // namespace dagwright::schemas
