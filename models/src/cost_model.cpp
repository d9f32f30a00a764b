#include "dagwright/models/cost_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/yaml.hpp"
#include "model_keys.hpp"

namespace dagwright {
namespace {

using formats::Setting;

void assign(CostModel& model, const ModelKey& key, const Setting& setting) {
  if (const auto* const time = std::get_if<TimeKey>(&key.field)) {
    model.*time->member = formats::evaluate_time(formats::parse_time(setting.text, setting.place));
  } else if (const auto* const number = std::get_if<NumberKey>(&key.field)) {
    model.*number->member = formats::parse_number(setting.text, setting.place)
                                .evaluate_within(number->low, number->high, key.name);
  } else {
    model.*std::get<SwitchKey>(key.field).member = formats::parse_flag(setting.text, setting.place, key.name);
  }
}

void read_settings(CostModel& model, const formats::Settings& settings) {
  std::vector<std::string> known{"format", "extends", "description", "basis"};
  for (const ModelKey& key : model_keys()) known.emplace_back(key.name);
  for (const auto& entry : settings) {
    const auto& [name, setting] = entry;
    const auto key = std::find_if(model_keys().begin(), model_keys().end(),
                                  [&](const ModelKey& candidate) { return candidate.name == entry.first; });
    if (key != model_keys().end()) {
      assign(model, *key, setting);
    } else if (name == "description") {
      model.description = setting.text;
    } else if (name != "basis") {
      formats::fail(setting.key_place, formats::unknown("model key", name, known));
    } else if (setting.text != "measured" && setting.text != "estimated") {
      formats::fail(setting.place,
                    "basis must be measured or estimated, not " + formats::quoted(setting.text));
    } else {
      // Changing a measured model makes an estimate of it, unless the change itself claims otherwise.
      model.measured = setting.text == "measured" && !setting.inherited;
    }
  }
}

}  // namespace

Nanoseconds CostModel::cost_of(Work kind, std::uint64_t count) const {
  const auto times = static_cast<Nanoseconds>(count);
  switch (kind) {
    case Work::submit:
      return times * per_submit_ns;
    case Work::access:
      return times * per_access_ns;
    case Work::edge:
      return times * per_edge_ns;
    case Work::walk_visit:
      return times * per_walk_visit_ns;
    case Work::list_scan:
      return times * per_list_scan_ns;
    case Work::cache_lookup:
      return times * per_cache_lookup_ns;
    case Work::argument_byte:
      return times * per_argument_kib_ns / 1024;
    case Work::retire:
      return times * per_retire_ns;
    case Work::player_step:
      return times * per_player_step_ns;
    case Work::bypass:
    case Work::batched:
    case Work::pause:
      break;
  }
  return 0;
}

CostModel load_model(const std::string& name_or_path, const formats::Overrides& overrides) {
  CostModel model;
  read_settings(model, formats::load_settings(default_model, shipped_models(), "model"));
  model.name = name_or_path;
  model.description.clear();
  model.measured = false;
  formats::Settings settings = formats::load_settings(name_or_path, shipped_models(), "model");
  formats::apply_overrides(settings, overrides, "model");
  read_settings(model, settings);
  model.measured &= overrides.empty();
  return model;
}

std::vector<formats::SettingView> describe(const CostModel& model) {
  std::vector<formats::SettingView> views{{"basis", model.measured ? "measured" : "estimated",
                                           "measured, estimated", "Whether every cost was measured"}};
  for (const ModelKey& key : model_keys()) {
    formats::SettingView view{std::string(key.name), "", "", std::string(key.meaning)};
    if (const auto* const time = std::get_if<TimeKey>(&key.field)) {
      view.value = formats::exact_time(model.*time->member);
      view.legal_values = "a time";
    } else if (const auto* const number = std::get_if<NumberKey>(&key.field)) {
      view.value = std::to_string(model.*number->member);
      view.legal_values = fmt::format("{} to {}", number->low, number->high);
    } else {
      view.value = model.*std::get<SwitchKey>(key.field).member ? "true" : "false";
      view.legal_values = "true, false";
    }
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace dagwright
