#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "dagwright/models/cost_model.hpp"
#include "dagwright/runtime.hpp"

namespace dagwright::sim {

struct SimulationOptions {
  std::uint32_t devices = 1;
  bool shared_context = false;
  std::uint64_t seed = 0;
  Observer* observer = nullptr;
  std::optional<std::chrono::nanoseconds> budget;  ///< Of real time.
  /// Copies and fills move no more than their first so many bytes, but take the time of all.
  std::size_t carried_bytes = SIZE_MAX;
};

enum class Ending : std::uint8_t { completed, deadlock, out_of_budget };

/// One run in virtual time. It is a pure function of the program, the model and the options.
class Simulation {
 public:
  /// The model must outlive the simulation.
  Simulation(const CostModel& model, const SimulationOptions& options);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Call it once. Whatever escapes the program or one of its threads is rethrown here. Unless the run
  /// completes, its stacks are dropped without being unwound.
  Ending run(const std::function<void(const World&)>& program);

  /// From the first device operation's start to the last one's end, so far.
  Nanoseconds device_span_ns() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace dagwright::sim
