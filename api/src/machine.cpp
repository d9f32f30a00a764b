#include <chrono>
#include <list>
#include <mutex>
#include <utility>

#include "dagwright/catalog.hpp"
#include "dagwright/dagwright.hpp"
#include "dagwright/hw/thread_platform.hpp"
#include "dagwright/rules/monitor.hpp"
#include "dagwright/sim/simulation.hpp"
#include "devices.hpp"
#include "journal/journal.hpp"
#include "timeline/recording_driver.hpp"
#include "watchdog/watchdog.hpp"

namespace dagwright {

struct Machine::Parts {
  OpenOptions options;
  std::string scheduler_name;
  SchedulerFactory make_scheduler;
  CostModel model;
  hw::ThreadPlatform platform;
  std::unique_ptr<Driver> driver;  ///< Null in the simulator.
  std::mutex journals_mutex;
  std::list<Journal> journals;  ///< Under `dagwright record`, one for each runtime.
  std::optional<Watchdog> watchdog;
  std::optional<rules::Monitor> monitor;
  std::optional<sim::Simulation> simulation;  ///< The latest.

  World real_world() {
    return {platform, *driver, watchdog ? &watchdog->new_watch() : nullptr, options.shared_context};
  }
  Observer* new_monitor() { return options.monitor ? &monitor.emplace() : nullptr; }
  RunReport simulate(Observer* observer, const std::function<void(const World&)>& body);

  /// Null unless the process is being recorded.
  Journal* new_journal(Observer* next);
  void note_hang();
  Runtime make_real_runtime();

  void play(const World& world, const std::function<void(Runtime&)>& program) const {
    Runtime runtime(world, make_scheduler);
    program(runtime);
  }
};

Journal* Machine::Parts::new_journal(Observer* next) {
  const char* const folder = Journal::wanted_in();
  if (folder == nullptr) return nullptr;
  const std::scoped_lock lock(journals_mutex);
  journals.remove_if([](Journal& journal) { return journal.has_ended(); });
  return &journals.emplace_back(folder, next);
}

void Machine::Parts::note_hang() {
  const std::scoped_lock lock(journals_mutex);
  for (Journal& journal : journals) {
    if (!journal.has_ended()) journal.note_hang();
  }
}

Runtime Machine::Parts::make_real_runtime() {
  World world = real_world();
  if (Journal* const journal = new_journal(world.observer)) {
    journal->begin(world, false);
    world.observer = journal;
  }
  return {world, make_scheduler};
}

RunReport Machine::Parts::simulate(Observer* observer, const std::function<void(const World&)>& body) {
  sim::SimulationOptions settings{options.devices, options.shared_context, options.seed,
                                  observer,        std::nullopt,           options.carried_bytes};
  if (options.budget_ns) settings.budget = std::chrono::nanoseconds(*options.budget_ns);
  const sim::Ending ending = simulation.emplace(model, settings).run(body);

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
  parts_->model.choose_scheduler(parts_->scheduler_name);
  if (parts_->driver) {
    Runtime runtime = parts_->make_real_runtime();
    program(runtime);
    return {};
  }
  Observer* const monitor = parts_->new_monitor();
  Journal* const journal = parts_->new_journal(monitor);
  RunReport report = parts_->simulate(journal != nullptr ? journal : monitor, [&](const World& world) {
    if (journal != nullptr) journal->begin(world, true);
    parts_->play(world, program);
  });
  if (report.ending == RunReport::Ending::deadlock) parts_->note_hang();
  return report;
}

RunReport Machine::record(const std::function<void(Runtime&)>& program, rules::Timeline& timeline) {
  if (parts_->driver && !parts_->options.timed)
    throw InputError("to record a run on a real device, open the machine with `timed`");
  parts_->model.choose_scheduler(parts_->scheduler_name);
  timeline = {.simulated = !parts_->driver, .physical_devices = describe().physical_devices};
  const std::optional<World> real = parts_->driver ? std::optional(parts_->real_world()) : std::nullopt;
  Recorder recorder(timeline, real ? real->observer : parts_->new_monitor());
  // It is kept here, since a simulation that hangs drops its stacks.
  std::optional<RecordingDriver> driver;
  const auto play = [&](const World& world) {
    recorder.begin(world.platform);
    parts_->play({world.platform, driver.emplace(world, recorder, !real), &recorder, world.shared_context},
                 program);
  };
  RunReport report;
  if (real) {
    play(*real);
    timeline.clock_error_ns = driver->report_times();
  } else {
    report = parts_->simulate(&recorder, play);
  }
  recorder.end();
  return report;
}

RunReport Machine::run_bare(const std::function<void(const World&)>& program) {
  parts_->model.choose_scheduler("");
  parts_->monitor.reset();
  if (!parts_->driver) return parts_->simulate(nullptr, program);
  program({parts_->platform, *parts_->driver, nullptr, parts_->options.shared_context});
  return {};
}

Runtime Machine::make_runtime() {
  if (!parts_->driver) throw InputError("a simulated runtime exists only inside Machine::run");
  return parts_->make_real_runtime();
}

void Machine::set_policy(const std::string& policy, const std::map<std::string, std::string>& options) {
  const Policy loaded = load_policy(policy, options, parts_->options.plugins);
  parts_->make_scheduler = loaded.factory();
  parts_->scheduler_name = loaded.scheduler.name;
}

DeviceDescription Machine::describe() const {
  if (!parts_->driver)
    return {parts_->model.name, true, parts_->model.is_measured_for(parts_->options.devices),
            parts_->options.devices};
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
  Machine machine(Owned<Machine::Parts>::make());
  Machine::Parts& parts = *machine.parts_;
  parts.options = options;
  machine.set_policy(options.policy, options.policy_options);
  parts.model = load_model(options.model, options.model_costs);
  if (const DeviceChoice device = DeviceChoice::parse(options.device); !device.simulated()) {
    const bool timed = options.timed || Journal::wanted_in() != nullptr;
    parts.driver = open_driver(device.kind, parts.platform,
                               {device.number, options.devices, options.shared_context, timed});
    if (options.monitor && options.on_hang) {
      parts.watchdog.emplace(options.stall_ns, [&parts](const Hang& hang) {
        if (hang.kind == Hang::Kind::deadlock) parts.note_hang();
        parts.options.on_hang(hang);
      });
    }
  }
  return machine;
}

}  // namespace dagwright
