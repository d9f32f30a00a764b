#include "run_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "dagwright/models/cost_model.hpp"
#include "output.hpp"

namespace dagwright::cli {
namespace {

using studies::Outcome;
using studies::RunResult;

bool finished(const RunResult& result) {
  return result.outcome == Outcome::completed || result.outcome == Outcome::wrong_data;
}

std::string time_text(Nanoseconds time_ns) { return readable_time(static_cast<double>(time_ns)); }
std::string checksum_text(std::uint64_t checksum) { return fmt::format("{:016x}", checksum); }

std::string elapsed_text(const RunResult& result) {
  std::string text = time_text(result.play.elapsed_ns) + (result.device.simulated ? " simulated" : "");
  if (result.device_span_ns) text += ", the device active over " + time_text(*result.device_span_ns);
  if (result.runs > 1) {
    text += fmt::format(", the median of {} runs ({} to {})", result.runs, time_text(result.fastest_ns),
                        time_text(result.slowest_ns));
  }
  return text;
}

std::string throughput_text(const scenarios::PlayResult& play) {
  std::string text = counted(play.commands, "command", "commands");
  if (play.commands == 0 || play.elapsed_ns == 0) return text;
  const double each_ns = static_cast<double>(play.elapsed_ns) / static_cast<double>(play.commands);
  const double rate = 1e9 / each_ns;
  return text + fmt::format(", {} each, {} a second", readable_time(each_ns),
                            rate < 100 ? fmt::format("{:.3g}", rate)
                                       : readable_count(static_cast<std::uint64_t>(std::llround(rate))));
}

std::string host_time_text(const scenarios::HostTime& host) {
  const auto part = [&](const char* what, Nanoseconds time_ns) {
    const double percent =
        100 * static_cast<double>(time_ns) / static_cast<double>(std::max<Nanoseconds>(host.total_ns, 1));
    return fmt::format("{} {} ({:.0f}%)", what, time_text(time_ns), percent);
  };
  std::vector<std::string> parts{part("submitting", host.submit_ns), part("waiting", host.wait_ns)};
  if (host.work_ns != 0) parts.push_back(part("working", host.work_ns));
  parts.push_back(part("other", host.total_ns - host.submit_ns - host.wait_ns - host.work_ns));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string driver_calls_text(const scenarios::PlayResult& play) {
  std::vector<std::string> parts;
  for (std::size_t call = 0; call < driver_call_names.size(); ++call) {
    if (play.driver_calls.values[call] == 0) continue;
    parts.push_back(
        fmt::format("{} {}", readable_count(play.driver_calls.values[call]), driver_call_names[call]));
    if (call == index_of(DriverCall::batch_launch))
      parts.back() += fmt::format(" ({} kernels)", readable_count(play.counters[Work::batched]));
  }
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string data_text(const RunResult& result) {
  if (result.outcome == Outcome::wrong_data) return "WRONG: " + result.explanation;
  return result.play.checksum ? "right, checksum " + checksum_text(*result.play.checksum)
                              : "not checked: this device runs nothing";
}

template <class Counts, class Names>
Json counts_json(const Counts& counts, const Names& names) {
  Json object = Json::object();
  for (std::size_t kind = 0; kind < names.size(); ++kind)
    object[std::string(names[kind])] = counts.values[kind];
  return object;
}

}  // namespace

std::string device_text(const std::string& typed, const DeviceDescription& device) {
  if (device.simulated)
    return fmt::format("{} (model {}, {})", typed, device.name, basis_name(device.model_measured));
  return device.name.empty() ? typed : fmt::format("{} ({})", typed, device.name);
}

void print_run_summary(const RunSubject& subject, const RunResult& result) {
  fmt::print("{} on {}, policy {}: {}\n", subject.scenario.file,
             device_text(subject.machine.device, result.device), subject.machine.policy,
             name_of(result.outcome));
  if (!finished(result)) return fmt::print("{}", result.explanation);

  const scenarios::PlayResult& play = result.play;
  std::vector<std::vector<std::string>> rows{{"  time", elapsed_text(result)},
                                             {"  throughput", throughput_text(play)},
                                             {"  host time", host_time_text(play.host)},
                                             {"  driver calls", driver_calls_text(play)},
                                             {"  data", data_text(result)}};
  if (play.async_errors != 0) {
    rows.push_back({"  errors", fmt::format("{} threw, the first: {}",
                                            counted(play.async_errors, "host task", "host tasks"),
                                            formats::quoted(play.first_async_error))});
  }
  if (result.device.physical_devices < subject.scenario.devices) {
    rows.push_back(
        {"  devices", fmt::format("the scenario's {} share {}", subject.scenario.devices,
                                  counted(result.device.physical_devices, "real one", "real ones"))});
  }
  print_table(rows);
}

Json run_json(const RunSubject& subject, const RunResult& result) {
  const scenarios::PlayResult& play = result.play;
  Json object{{"file", subject.scenario.file},
              {"device", subject.machine.device},
              {"policy", subject.machine.policy},
              {"outcome", name_of(result.outcome)},
              {"commands", play.commands},
              {"elapsed_ns", play.elapsed_ns},
              {"submit_ns", play.host.submit_ns},
              {"wait_ns", play.host.wait_ns},
              {"work_ns", play.host.work_ns},
              {"device_span_ns", result.device_span_ns ? Json(*result.device_span_ns) : Json()},
              {"checksum", play.checksum ? Json(checksum_text(*play.checksum)) : Json()},
              {"async_errors", play.async_errors},
              {"driver_calls", counts_json(play.driver_calls, driver_call_names)},
              {"counters", counts_json(play.counters, work_names)},
              {"runs", result.runs},
              {"devices", subject.scenario.devices},
              {"physical_devices", result.device.physical_devices}};
  if (!finished(result)) {
    for (const char* const unknown : {"commands", "elapsed_ns", "submit_ns", "wait_ns", "work_ns",
                                      "async_errors", "driver_calls", "counters"})
      object[unknown] = nullptr;
  }
  if (result.device.simulated) {
    object["model"] = result.device.name;
    object["model_basis"] = basis_name(result.device.model_measured);
  } else {
    object["device_name"] = result.device.name;
  }
  if (!result.explanation.empty()) object["explanation"] = result.explanation;
  return object;
}

}  // namespace dagwright::cli
