#include "dagwright/models/cost_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/yaml.hpp"
#include "model_keys.hpp"

namespace dagwright {
namespace {

using formats::Setting;

void assign(CostModel& model, const ModelKey& key, const Setting& setting) {
  if (Nanoseconds* const time_ns = key.time_in(model)) {
    *time_ns = formats::evaluate_time(formats::parse_time(setting.text, setting.place));
  } else if (const auto* const number = std::get_if<NumberKey>(&key.field)) {
    model.*number->member = formats::parse_number(setting.text, setting.place)
                                .evaluate_within(number->low, number->high, key.name);
  } else {
    model.*std::get<SwitchKey>(key.field).member = formats::parse_flag(setting.text, setting.place, key.name);
  }
}

void read_settings(CostModel& model, const formats::Settings& settings) {
  std::vector<std::string> known{"format", "extends", "description", "basis", "source", "unmeasured"};
  for (const ModelKey& key : model_keys()) known.emplace_back(key.name);
  for (const auto& entry : settings) {
    const auto& [name, setting] = entry;
    const auto key = std::find_if(model_keys().begin(), model_keys().end(),
                                  [&](const ModelKey& candidate) { return candidate.name == entry.first; });
    if (key != model_keys().end()) {
      assign(model, *key, setting);
    } else if (name == "description") {
      model.description = setting.text;
    } else if (name == "source") {
      model.source = setting.text;
    } else if (name == "unmeasured") {
      model.unmeasured = setting.text;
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

void CostModel::choose_scheduler(std::string_view scheduler_name) {
  const auto* const found = std::ranges::find(priced_schedulers, scheduler_name);
  scheduler =
      found != priced_schedulers.end() ? schedulers.at(found - priced_schedulers.begin()) : SchedulerCosts{};
}

bool CostModel::is_measured_for(std::uint32_t devices) const {
  return measured && (unmeasured.empty() || (devices == 1 && unmeasured == "peer_bandwidth"));
}

Nanoseconds CostModel::cost_of(Work kind, std::uint64_t count) const {
  const auto times = static_cast<Nanoseconds>(count);
  const auto total = [&](Nanoseconds each_ns, Nanoseconds per_1000_ns) {
    return times * each_ns + times * per_1000_ns / 1000;
  };
  switch (kind) {
    case Work::submit:
      return total(per_submit_ns, scheduler.submits_ns);
    case Work::access:
      return total(per_access_ns, scheduler.accesses_ns);
    case Work::edge:
      return total(per_edge_ns, scheduler.edges_ns);
    case Work::walk_visit:
      return total(per_walk_visit_ns, scheduler.walk_visits_ns);
    case Work::list_scan:
      return total(per_list_scan_ns, scheduler.list_scans_ns);
    case Work::cache_lookup:
      return times * per_cache_lookup_ns;
    case Work::argument_byte:
      return times * per_argument_kib_ns / 1024;
    case Work::retire:
      return total(per_retire_ns, scheduler.retires_ns);
    case Work::player_step:
      return times * per_player_step_ns;
    case Work::bypass:
      return total(0, scheduler.bypassed_ns);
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
  model.source.clear();
  model.unmeasured.clear();
  model.measured = false;
  formats::Settings settings = formats::load_settings(name_or_path, shipped_models(), "model");
  formats::apply_overrides(settings, overrides, "model");
  read_settings(model, settings);
  model.measured &= overrides.empty();
  return model;
}

std::vector<formats::SettingView> describe(const CostModel& model) {
  std::vector<formats::SettingView> views{
      {"basis", basis_name(model.measured), "measured, estimated",
       "Whether its costs were measured on a device"},
      {"source", model.source, "text", "Where it came from"},
      {"unmeasured", model.unmeasured, "text", "The keys that are estimated all the same"}};
  for (const ModelKey& key : model_keys()) {
    formats::SettingView view{key.name, "", "", key.meaning};
    if (const Nanoseconds* const time_ns = key.time_in(model)) {
      view.value = formats::exact_time(*time_ns);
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

std::string file_text(const CostModel& model) {
  std::string text = "format: 1\n";
  if (!model.description.empty())
    text += fmt::format("description: {}\n", formats::yaml_quoted(model.description));
  for (const auto& [key, value, legal_values, meaning] : describe(model)) {
    if (!value.empty())
      text += fmt::format("{}: {}\n", key, legal_values == "text" ? formats::yaml_quoted(value) : value);
  }
  return text;
}

formats::Overrides host_costs_scaled(const CostModel& model, double factor) {
  formats::Overrides scaled;
  for (const ModelKey& key : model_keys()) {
    const auto* const time = std::get_if<TimeKey>(&key.field);
    if (const Nanoseconds* const time_ns = key.time_in(model);
        time_ns != nullptr && (time == nullptr || !time->on_device))
      scaled[key.name] = formats::exact_time(std::llround(factor * static_cast<double>(*time_ns)));
  }
  return scaled;
}

}  // namespace dagwright
