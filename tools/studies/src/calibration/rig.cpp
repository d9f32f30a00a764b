#include "rig.hpp"

#include "dagwright/scenarios/data_kernel.hpp"
#include "dagwright/seams/host_memory.hpp"

namespace dagwright::studies {
namespace {

constexpr std::size_t kernel_memory = 1000;
constexpr std::size_t bytes_between_words = 256;
constexpr std::size_t most_words = 16;

}  // namespace

Rig::~Rig() {
  try {
    drain();
  } catch (const DeviceError&) {
    // The probe has met the same failure.
  }
  for (const BatchPlan plan : plans_) driver.destroy_plan(plan);
  for (const auto& [index, stream] : streams_) driver.destroy(stream);
  for (const DriverEvent event : events_) driver.destroy(event);
  for (const auto& [choice, kernel] : kernels_) driver.destroy(kernel.function);
  for (const auto& [index, memory] : memories_) {
    memory.kind == MemoryKind::pageable ? free_host_memory(memory.address)
                                        : driver.free(memory.kind, memory.device, memory.address);
  }
}

Stream Rig::stream(std::size_t index) {
  const auto found = streams_.find(index);
  return found != streams_.end() ? found->second
                                 : streams_[index] = driver.create_stream({}, Priority::normal);
}

DriverEvent Rig::event(std::size_t index) {
  while (events_.size() <= index) events_.push_back(driver.create_event({}));
  return events_[index];
}

std::byte* Rig::memory(std::size_t index, std::size_t bytes, MemoryKind kind, DeviceId device) {
  if (const auto found = memories_.find(index); found != memories_.end()) return found->second.address;
  if (kind == MemoryKind::pinned && !driver.traits().reaches_pinned) kind = MemoryKind::pageable;
  void* const address =
      kind == MemoryKind::pageable ? allocate_host_memory(bytes) : driver.allocate(kind, device, bytes);
  return (memories_[index] = {static_cast<std::byte*>(address), kind, device}).address;
}

Launch Rig::kernel(const KernelChoice& choice) {
  const std::pair key(choice.words, choice.variant);
  if (!kernels_.contains(key)) {
    Launch launch;
    std::byte* const data = memory(kernel_memory, (most_words + 1) * bytes_between_words);
    launch.arguments.add(launches_);
    launch.arguments.add(choice.time_ns);
    launch.arguments.add(data + most_words * bytes_between_words);
    std::vector uses(choice.words - 1, scenarios::word_use(sizeof(std::uint64_t), AccessMode::read));
    uses.push_back(scenarios::word_use(sizeof(std::uint64_t), AccessMode::read_write));
    launch.arguments.add_bytes(uses.data(), uses.size());
    for (std::size_t word = 0; word < choice.words; ++word)
      launch.arguments.add(data + word * bytes_between_words);
    launch.function = driver.compile(
        {}, definitions_.emplace_back(scenarios::define_data_kernel(choice.variant, choice.words, {})));
    kernels_[key] = launch;
  }
  Launch launch = kernels_[key];
  launch.shape = scenarios::shape_for(choice.share, driver.traits().resident_threads);
  launch.cost = {choice.time_ns, choice.share};
  launch.arguments.set(scenarios::identity_argument, ++launches_);
  launch.arguments.set(scenarios::time_argument, choice.time_ns);
  return launch;
}

BatchPlan Rig::plan(const Batch& batch) { return plans_.emplace_back(driver.instantiate({}, batch)); }

void Rig::link(std::size_t from, std::size_t to, std::size_t through_event) {
  driver.record(stream(from), event(through_event));
  if (driver.traits().needs_flush) driver.flush(stream(from));
  driver.stream_wait(stream(to), event(through_event));
}

void Rig::drain() {
  for (const auto& [index, stream] : streams_) {
    if (driver.traits().needs_flush && streams_.size() > 1) driver.flush(stream);
  }
  for (const auto& [index, stream] : streams_) driver.wait(stream);
}

void Rig::on_new_threads(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<ThreadId> threads;
  std::vector<std::exception_ptr> errors(count);
  threads.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    threads.push_back(platform.spawn("probe", [&, index] {
      try {
        body(index);
      } catch (const DeviceError&) {
        errors[index] = std::current_exception();
      }
    }));
  }
  for (const ThreadId thread : threads) platform.join(thread);
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

Probe rig_probe(std::string name, std::function<Nanoseconds(Rig&)> body) {
  return {std::move(name), [body = std::move(body)](Machine& machine) {
            return in_world(machine, [&](const World& world) {
              Rig rig(world);
              body(rig);
              rig.drain();
              return body(rig);
            });
          }};
}

Probe host_probe(std::string name, int count, const std::function<void(Rig&, int)>& step) {
  return rig_probe(std::move(name), [=](Rig& rig) {
    return rig.time_of([&] {
      for (int index = 0; index < count; ++index) step(rig, index);
    });
  });
}

Probe device_probe(std::string name, int count, Nanoseconds nominal_ns,
                   const std::function<void(Rig&, int)>& step) {
  return rig_probe(std::move(name), [=](Rig& rig) {
    return rig.time_of([&] {
      for (int index = 0; index < count; ++index) step(rig, index);
      rig.drain();
    }) - count * nominal_ns;
  });
}

}  // namespace dagwright::studies
