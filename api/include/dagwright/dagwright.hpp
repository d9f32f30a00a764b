#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/runtime.hpp"

namespace dagwright {

struct OpenOptions {
  std::string device = "sim";       ///< `sim`, `cuda`, `opencl`, `host` or `null`, with `:N` to choose one.
  std::string policy = "default";   ///< A preset or a file.
  std::string model = "h100-cuda";  ///< For `sim`: a shipped model or a file.
  std::map<std::string, std::string> policy_options{};
  std::map<std::string, std::string> model_costs{};
  std::uint32_t devices = 1;
  bool shared_context = false;

  // For `sim` only.
  std::uint64_t seed = 0;
  std::optional<Nanoseconds> budget_ns{};  ///< Of real time, for each run.
  bool monitor = true;  ///< Checks the ordering rules and explains hangs, at some cost in speed.

  std::vector<std::string> plugins{};  ///< Shared libraries that add schedulers or placements.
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
