#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"
#include "dagwright/scenarios/import.hpp"
#include "schemas.hpp"
#include "support/scenarios.hpp"
#include "validator.hpp"

namespace dagwright::test {
namespace {

using nlohmann::json;
using Words = std::set<std::string>;

/// The parser's message, or "no error".
std::string refusal_of(const std::string& kind, const std::string& text) {
  const TemporaryFolder folder;
  const std::string file = folder.write("file.yaml", text);
  return input_error_of([&] {
    if (kind == "scenario") scenario_of(text);
    if (kind == "policy") load_policy(file);
    if (kind == "model") load_model(file);
  });
}

/// Those that the parser offers for a word that is like none of them.
Words words_offered(const std::string& kind, const std::string& text) {
  const std::string refusal = refusal_of(kind, text);
  const std::string list = refusal.substr(refusal.rfind(": "));
  const std::regex word("[-\\w]+");
  return {std::sregex_token_iterator(list.begin(), list.end(), word), {}};
}

Words keys_of(const json& object) {
  Words keys;
  for (const auto& property : object.at("properties").items()) keys.insert(property.key());
  return keys;
}

TEST(Schemas, AreWhatTheParsersTablesMake) {
  constexpr const char* remedy = "run build/bin/write_schemas schemas";
  EXPECT_EQ(json::diff(stored_schema("scenario"), schemas::scenario_schema()), json::array()) << remedy;
  EXPECT_EQ(json::diff(stored_schema("policy"), schemas::policy_schema()), json::array()) << remedy;
  EXPECT_EQ(json::diff(stored_schema("model"), schemas::model_schema()), json::array()) << remedy;
}

TEST(Schemas, HaveJustTheKeysAndWordsThatTheScenarioParserOffers) {
  const json schema = stored_schema("scenario");
  const json& definitions = schema["definitions"];
  const auto declared = [&](const char* section) { return definitions[section]["additionalProperties"]; };
  std::map<std::string, Words> words_by_file{
      {"zzzzzzzz: 1", keys_of(schema)},
      {"threads: {}\nqueues: {q: {zzzzzzzz: 1}}", keys_of(declared("queues"))},
      {"threads: {}\nbuffers: {a: {zzzzzzzz: 1}}", keys_of(declared("buffers")["anyOf"][0])},
      {"threads: {}\nmemory: {a: {zzzzzzzz: 1}}", keys_of(declared("memory")["anyOf"][0])},
      {"threads: {}\nkernels: {k: {zzzzzzzz: 1}}", keys_of(declared("kernels"))},
      {"threads: {}\nqueues: {q: {priority: zzzzzzzz}}", definitions["priority"]["enum"]},
      {"threads: {}\nmemory: {a: {size: 1, place: zzzzzzzz}}", definitions["place"]["anyOf"][0]["enum"]},
      {"threads: {main: {acquire: a, mode: zzzzzzzz}}", definitions["mode"]["enum"]},
      {"threads: {main: {kernel: k}}\nkernels: {k: {source: '{}', params: {zzzzzzzz: 1}}}",
       keys_of(definitions["kernel_param"]["anyOf"][0])}};
  Words steps;
  for (const auto& definition : definitions.items()) {
    if (!definition.key().starts_with("step_")) continue;
    const std::string step =
        fmt::format("{{{}: x, zzzzzzzz: 1}}", *steps.insert(definition.key().substr(5)).first);
    words_by_file[definition.key() == "step_throw" ? "threads: {main: {host_task: t, do: " + step + "}}"
                                                   : "threads: {main: " + step + "}"] =
        keys_of(definition.value());
  }
  words_by_file["threads: {main: {zzzzzzzz: 1}}"] = steps;
  for (const auto& [file, words] : words_by_file) EXPECT_EQ(words_offered("scenario", file), words) << file;
}

/// Every word and bound that a schema mentions, with the numbers beside each bound.
void gather_values(const json& schema, Words& values) {
  if (!schema.is_structured()) return;
  for (const auto& entry : schema.items()) {
    const json& value = entry.value();
    if (entry.key() == "minimum" || entry.key() == "maximum") {
      for (const int step : {-1, 0, 1}) values.insert(std::to_string(value.get<std::int64_t>() + step));
    }
    for (const json& word : entry.key() == "enum" ? value : json::array()) values.insert(word.dump());
    gather_values(value, values);
  }
}

void expect_agreement(const std::string& kind, const std::string& opening) {
  const json properties = stored_schema(kind)["properties"];
  for (const auto& property : properties.items()) {
    if (property.key() == "extends" || property.key() == "scheduler") continue;
    Words values{"zzzzzzzz", "true", "0", "2", "[1]"};
    gather_values(property.value(), values);
    bool has_legal_value = false;
    for (const std::string& value : values) {
      const std::string text = fmt::format("{}{}: {}", opening, property.key(), value);
      const std::string refusal = refusal_of(kind, text);
      has_legal_value |= refusal == "no error";
      // What an expression means is beyond a schema.
      if (refusal.contains("unknown param")) continue;
      EXPECT_EQ(is_valid(kind, text), refusal == "no error") << text << '\n' << refusal;
    }
    EXPECT_TRUE(has_legal_value || kind == "policy" || property.key() == "format") << property.key();
  }
}

TEST(Schemas, AgreeWithThePolicyParserOnEveryOptionAndValue) {
  Words options;
  for (const std::string& scheduler : words_offered("policy", "scheduler: zzzzzzzz")) {
    expect_agreement("policy", "scheduler: " + scheduler + "\n");
    options.merge(words_offered("policy", "zzzzzzzz: 1\nscheduler: " + scheduler));
  }
  EXPECT_EQ(options, keys_of(stored_schema("policy")));
}

TEST(Schemas, AgreeWithTheModelParserOnEveryKeyAndValue) { expect_agreement("model", ""); }

TEST(Schemas, PassEveryFileThatShipsOrThatTheCommandWrites) {
  for (const auto& [kind, files] : {std::pair("scenario", scenarios::shipped_scenarios()),
                                    {"policy", shipped_policies()},
                                    {"model", shipped_models()}}) {
    for (const auto& [name, text] : files) EXPECT_TRUE(is_valid(kind, std::string(text))) << name;
  }
  for (const char* const file : {"examples/own-kernel/saxpy.yaml", "tests/devices/every-step.format-1.yaml",
                                 "tests/fuzz/seeds/scenario/own-kernel.yaml"})
    EXPECT_TRUE(is_valid("scenario", formats::read_file(source_dir() / file, SIZE_MAX))) << file;
  const auto imported = scenarios::import_trace(source_dir() / "examples/profile/small-cnn.json.gz");
  EXPECT_TRUE(is_valid("scenario", imported.scenario));
  EXPECT_TRUE(is_valid("model", imported.model));
  EXPECT_TRUE(is_valid("model", file_text(load_model(default_model))));
}

TEST(Schemas, FailFilesThatTheParsersRefuse) {
  const std::string threads = "\nthreads: {main: {kernel: k}}";
  const std::vector<std::pair<std::string, std::string>> files{
      {"scenario", "buffers: {a: 8}"},
      {"scenario", "threads: {}"},
      {"scenario", "format: 2" + threads},
      {"scenario", "queue: {}" + threads},
      {"scenario", "queues: {q: {priority: urgent}}" + threads},
      {"scenario", "queues: {q: {in_order: yes}}" + threads},
      {"scenario", "buffers: {a: {size: 8, place: pinned}}" + threads},
      {"scenario", "buffers: {a: {count: 2}}" + threads},
      {"scenario", "kernels: {k: {share: 25}}" + threads},
      {"scenario", "kernels: {k: {source: '{}', grid: [1, 1, 1, 1]}}" + threads},
      {"scenario", "threads: {main: [{kernel: k, time: 5}]}"},
      {"scenario", "threads: {main: [{kernel: k, wait: q}]}"},
      {"scenario", "threads: {main: [{repeat: 2, do: [{repeat: 2, do: [{kernal: k}]}]}]}"},
      {"scenario", "threads: {main: [{repeat: 2}]}"},
      {"scenario", "threads: {main: [{copy: host}]}"},
      {"scenario", "threads: {main: [{throw: x}]}"},
      {"scenario", "threads: {main: [{host_task: t, do: [{kernel: k}]}]}"},
      {"policy", "lane: 2"},
      {"policy", "scheduler: fifo"},
      {"policy", "shortcuts: waiting"},
      {"policy", "extends: dpcpp-2024\nbatching: off"},
      {"model", "lanch: 1 us"},
      {"model", "launch: 3"}};
  for (const auto& [kind, text] : files) {
    EXPECT_FALSE(is_valid(kind, text)) << text;
    EXPECT_NE(refusal_of(kind, text), "no error") << text;
  }
}

}  // namespace
}  // namespace dagwright::test
