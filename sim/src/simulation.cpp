#include "dagwright/sim/simulation.hpp"

#include "dagwright/sim/modelled_driver.hpp"
#include "timed_engine.hpp"
#include "timed_executor.hpp"

namespace dagwright::sim {

struct Simulation::Parts {
  Parts(const CostModel& model, const SimulationOptions& given)
      : options(given),
        engine(model, stacks, given.seed),
        executor(engine, given.observer, given.devices, given.carried_bytes),
        driver(engine, executor, given.devices) {}

  SimulationOptions options;
  StackPool stacks;
  TimedEngine engine;
  TimedExecutor executor;
  ModelledDriver driver;
};

Simulation::Simulation(const CostModel& model, const SimulationOptions& options)
    : parts_(std::make_unique<Parts>(model, options)) {}

Simulation::~Simulation() = default;

Ending Simulation::run(const std::function<void(const World&)>& program) {
  const World world{parts_->engine, parts_->driver, parts_->options.observer, parts_->options.shared_context};
  parts_->engine.spawn("main", [&] { program(world); });
  return parts_->engine.run(parts_->options.budget);
}

Nanoseconds Simulation::device_span_ns() const { return parts_->executor.span_ns(); }

}  // namespace dagwright::sim
