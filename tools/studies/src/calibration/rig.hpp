#pragma once

#include <deque>
#include <map>
#include <vector>

#include "probe.hpp"

namespace dagwright::studies {

/// Streams, events, memory and a scenario's kernels, straight on the driver. Each is made when first asked
/// for, so a probe runs once before it is timed.
class Rig {
 public:
  struct KernelChoice {
    Nanoseconds time_ns = 0;
    double share = 0;
    std::size_t words = 1;
    std::size_t variant = 0;  ///< Each is another function.
  };

  explicit Rig(const World& world) : platform(world.platform), driver(world.driver) {}
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  Stream stream(std::size_t index = 0);
  DriverEvent event(std::size_t index = 0);
  /// Pageable in place of pinned where the driver has none.
  std::byte* memory(std::size_t index, std::size_t bytes, MemoryKind kind = MemoryKind::device,
                    DeviceId device = {});
  /// Its arguments differ at every call.
  Launch kernel(const KernelChoice& choice);
  BatchPlan plan(const Batch& batch);

  void launch(std::size_t on_stream, const KernelChoice& choice) {
    driver.launch(stream(on_stream), {}, kernel(choice));
  }
  /// Records an event on one stream, and makes the other wait for it.
  void link(std::size_t from, std::size_t to, std::size_t through_event);
  void drain();
  /// Waits for them, and rethrows a failure of the device.
  void on_new_threads(std::size_t count, const std::function<void(std::size_t thread)>& body);

  template <class Body>
  Nanoseconds time_of(const Body& body) {
    const Nanoseconds began_ns = platform.now();
    body();
    return platform.now() - began_ns;
  }

  Platform& platform;
  Driver& driver;

 private:
  struct Memory {
    std::byte* address;
    MemoryKind kind;
    DeviceId device;
  };

  std::map<std::size_t, Stream> streams_;
  std::vector<DriverEvent> events_;
  std::map<std::size_t, Memory> memories_;
  std::deque<KernelDefinition> definitions_;
  std::map<std::pair<std::size_t, std::size_t>, Launch> kernels_;
  std::vector<BatchPlan> plans_;
  std::uint64_t launches_ = 0;
};

/// A probe of the time that `body` returns when it runs for the second time on a rig.
Probe rig_probe(std::string name, std::function<Nanoseconds(Rig&)> body);
/// Of the host's time for `count` steps.
Probe host_probe(std::string name, int count, const std::function<void(Rig&, int step)>& step);
/// Of the time until the device has done them, less `nominal_ns` for each.
Probe device_probe(std::string name, int count, Nanoseconds nominal_ns,
                   const std::function<void(Rig&, int step)>& step);

}  // namespace dagwright::studies
