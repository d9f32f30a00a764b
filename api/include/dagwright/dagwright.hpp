#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/runtime.hpp"

namespace dagwright {

namespace rules {
struct Timeline;
}

/// What the watchdog has seen on a real device.
struct Hang {
  enum class Kind : std::uint8_t {
    deadlock,   ///< A cycle of waits that nothing can break.
    stall,      ///< Threads wait, and nothing has happened on the host for a long time. It may be no fault.
    interrupt,  ///< Ctrl-C, after which the process ends.
  };

  Kind kind{};
  std::string explanation;  ///< Who waits for whom.
};

/// Called on the watchdog's thread. It must not use the machine.
using HangHandler = std::function<void(const Hang&)>;

/// Prints to standard error. After a deadlock it ends the process, with exit code 1.
void report_hang(const Hang& hang);

struct OpenOptions {
  std::string device = "sim";       ///< `sim`, `cuda`, `hip`, `opencl`, `host` or `null`; `:N` chooses one.
  std::string policy = "default";   ///< A preset or a file.
  std::string model = "h100-cuda";  ///< For `sim`: a shipped model or a file.
  std::map<std::string, std::string> policy_options{};
  std::map<std::string, std::string> model_costs{};
  std::uint32_t devices = 1;
  bool shared_context = false;

  // For `sim` only.
  std::uint64_t seed = 0;
  std::optional<Nanoseconds> budget_ns{};  ///< Of real time, for each run.

  /// Explains hangs and, in the simulator, checks the ordering rules, at some cost in speed.
  bool monitor = true;

  std::vector<std::string> plugins{};  ///< Shared libraries that add schedulers or placements.

  // For real devices only.
  HangHandler on_hang = report_hang;
  Nanoseconds stall_ns = 10'000'000'000;
  bool timed = false;  ///< Lets `Machine::record` time the device's work, and makes every event dearer.

  /// In the simulator, copies and fills take the time of all their bytes but move no more than this many.
  std::size_t carried_bytes = SIZE_MAX;
};

struct RunReport {
  enum class Ending : std::uint8_t { completed, deadlock, misordered, out_of_budget };

  Ending ending = Ending::completed;
  std::string explanation;
};

struct DeviceDescription {
  std::string name;
  bool simulated = false;
  bool model_measured = false;
  std::uint32_t physical_devices = 1;  ///< If fewer than were asked for, they are shared.
};

/// An open device with a policy. It keeps compiled kernels from one runtime to the next.
class Machine {
 public:
  Machine(Machine&& other) noexcept;
  Machine& operator=(Machine&& other) noexcept;
  ~Machine();

  /// Gives `program` a new runtime, and waits for all that it submits. This works on every device. In the
  /// simulator, start threads with `runtime.world().platform.spawn`; a hang ends the run at once, and the
  /// program's stack is then dropped without being unwound.
  RunReport run(const std::function<void(Runtime&)>& program);

  /// The same, and writes down all that happens; see `dagwright/rules/timeline.hpp`. That slows a real run
  /// down. Throws `InputError` if the run is too long, or if a real device was not opened as `timed`.
  RunReport record(const std::function<void(Runtime&)>& program, rules::Timeline& timeline);

  /// Gives `program` the platform and the driver, with no runtime.
  RunReport run_bare(const std::function<void(const World&)>& program);

  /// A runtime to keep, on any device but `sim`. The machine must outlive it.
  Runtime make_runtime();

  /// For the runtimes that are made from now on. Throws `InputError`.
  void set_policy(const std::string& policy, const std::map<std::string, std::string>& options = {});

  DeviceDescription describe() const;
  /// In the simulator, during `run`: from the first device operation's start to the last one's end so far.
  std::optional<Nanoseconds> device_span_ns() const;

 private:
  friend Machine open(const OpenOptions& options);
  struct Parts;
  explicit Machine(Owned<Parts> parts);

  Owned<Parts> parts_;
};

/// Throws `InputError` if that is no device's name.
bool is_simulated(const std::string& device);

/// Throws `InputError` for a bad name, file or option, and `DeviceError` if the device is missing.
Machine open(const OpenOptions& options = {});

}  // namespace dagwright
