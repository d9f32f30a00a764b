#include <chrono>
#include <utility>

#include "dagwright/catalog.hpp"
#include "dagwright/dagwright.hpp"
#include "dagwright/hw/thread_platform.hpp"
#include "dagwright/rules/monitor.hpp"
#include "dagwright/sim/simulation.hpp"
#include "devices.hpp"

namespace dagwright {

struct Machine::Parts {
  OpenOptions options;
  SchedulerFactory make_scheduler;
  CostModel model;
  hw::ThreadPlatform platform;
  std::unique_ptr<Driver> driver;  ///< Null in the simulator.
  std::optional<rules::Monitor> monitor;
  std::optional<sim::Simulation> simulation;  ///< The latest.

  RunReport simulate(const std::function<void(Runtime&)>& program);
};

RunReport Machine::Parts::simulate(const std::function<void(Runtime&)>& program) {
  sim::SimulationOptions settings{options.devices, options.shared_context, options.seed, nullptr,
                                  std::nullopt};
  if (options.monitor) settings.observer = &monitor.emplace();
  if (options.budget_ns) settings.budget = std::chrono::nanoseconds(*options.budget_ns);
  const sim::Ending ending = simulation.emplace(model, settings).run([&](const World& world) {
    Runtime runtime(world, make_scheduler);
    program(runtime);
  });

  using Ending = RunReport::Ending;
  if (ending == sim::Ending::out_of_budget) return {Ending::out_of_budget, ""};
  if (ending == sim::Ending::deadlock)
    return {Ending::deadlock, monitor ? rules::explain(monitor->wait_for_graph()) : ""};
  if (monitor && monitor->violation()) return {Ending::misordered, *monitor->violation()};
  return {};
}

Machine::Machine(Owned<Parts> parts) : parts_(std::move(parts)) {}
Machine::Machine(Machine&&) noexcept = default;
Machine& Machine::operator=(Machine&&) noexcept = default;
Machine::~Machine() = default;

RunReport Machine::run(const std::function<void(Runtime&)>& program) {
  if (!parts_->driver) return parts_->simulate(program);
  Runtime runtime = make_runtime();
  program(runtime);
  return {};
}

Runtime Machine::make_runtime() {
  if (!parts_->driver) throw InputError("a simulated runtime exists only inside Machine::run");
  return {World{parts_->platform, *parts_->driver, nullptr, parts_->options.shared_context},
          parts_->make_scheduler};
}

void Machine::set_policy(const std::string& policy, const std::map<std::string, std::string>& options) {
  parts_->make_scheduler = load_policy(policy, options, parts_->options.plugins).factory();
}

DeviceDescription Machine::describe() const {
  if (!parts_->driver) return {parts_->model.name, true, parts_->model.measured, parts_->options.devices};
  return {parts_->driver->traits().device_name, false, false, parts_->driver->traits().physical_devices};
}

std::optional<Nanoseconds> Machine::device_span_ns() const {
  return parts_->simulation ? std::optional(parts_->simulation->device_span_ns()) : std::nullopt;
}

bool is_simulated(const std::string& device) { return DeviceChoice::parse(device).simulated(); }

Machine open(const OpenOptions& options) {
  if (options.devices == 0 || options.devices > max_devices) {
    throw InputError("the number of devices must be from 1 to " + std::to_string(max_devices));
  }
  auto parts = Owned<Machine::Parts>::make();
  parts->options = options;
  parts->make_scheduler = load_policy(options.policy, options.policy_options, options.plugins).factory();
  parts->model = load_model(options.model, options.model_costs);
  if (const DeviceChoice device = DeviceChoice::parse(options.device); !device.simulated()) {
    parts->driver =
        open_driver(device.kind, parts->platform, {device.number, options.devices, options.shared_context});
  }
  return Machine(std::move(parts));
}

}  // namespace dagwright
