#include "stage.hpp"

#include <algorithm>
#include <cstring>

#include "dagwright/scenarios/data_kernel.hpp"
#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/observer.hpp"
#include "host_actions.hpp"
#include "step_values.hpp"

namespace dagwright::scenarios {
namespace {

/// A name whose launches may touch more words than this gets a function for each power of two, so that a
/// range with run-time bounds does not pay for its whole family.
constexpr std::size_t most_words_in_one_function = 16;

/// Where its source cannot run, it only takes its time.
KernelDefinition define_own_kernel(const KernelSpec& spec) {
  return {.name = spec.own->entry,
          .cuda_source = spec.own->cuda_source,
          .opencl_source = spec.own->opencl_source,
          .host = [](const LaunchShape& /*shape*/, const Arguments& /*arguments*/) {},
          .compile_ns = spec.compile_ns};
}

}  // namespace

Stage::Stage(const Scenario& scenario, Runtime& runtime, bool compile_now)
    : scenario_(scenario),
      runtime_(runtime),
      storage_(scenario.allocations.size()),
      device_digests_(scenario.devices) {
  Observer* const observer = runtime.world().observer;
  for (const QueueSpec& spec : scenario.queues) {
    queues_.push_back(runtime.make_queue(spec.options));
    if (observer != nullptr) observer->named(Named::queue, index_of(queues_.back().id()), spec.name);
    std::uint64_t*& digest = device_digests_[index_of(spec.options.device)];
    if (digest != nullptr) continue;
    digest = static_cast<std::uint64_t*>(allocate(sizeof *digest, MemoryKind::device, spec.options.device));
    devices_in_use_.push_back(spec.options.device);
  }
  for (std::size_t index = 0; index < storage_.size(); ++index)
    make_storage(scenario.allocations[index], storage_[index]);
  if (scenario.largest_host_copy != 0) {
    host_source_ = allocate(scenario.largest_host_copy, MemoryKind::pinned);
    host_destination_ = allocate(scenario.largest_host_copy, MemoryKind::pinned);
  }
  make_kernels(compile_now);
}

Stage::~Stage() {
  for (void* const memory : allocations_) runtime_.free(memory);
}

void* Stage::allocate(std::size_t bytes, MemoryKind kind, DeviceId device) {
  if (kind == MemoryKind::pinned && !runtime_.world().driver.traits().reaches_pinned)
    kind = MemoryKind::pageable;
  return allocations_.emplace_back(runtime_.allocate(bytes, kind, device));
}

void Stage::make_storage(const Allocation& allocation, Storage& storage) {
  if (allocation.tracked) {
    storage.buffer = runtime_.make_buffer(allocation.size);
    for (const DeviceId device : devices_in_use_) storage.buffer->reserve_on(device);
    if (allocation.used_on_host) storage.buffer->reserve_on_host();
    if (Observer* const observer = runtime_.world().observer) {
      observer->named(Named::buffer, index_of(read(*storage.buffer).buffer), allocation.name);
    }
    return;
  }
  const DriverTraits& traits = runtime_.world().driver.traits();
  if (allocation.kind == MemoryKind::pinned && allocation.used_on_device && !traits.reaches_pinned) {
    throw DeviceError(traits.device_name +
                      " cannot reach pinned memory through this driver, and the scenario uses " +
                      allocation.name + " in a kernel or fill");
  }
  storage.memory = static_cast<std::byte*>(allocate(allocation.size, allocation.kind, allocation.device));
  // A `free` step frees this instead, at the same cost, so that a scenario with a race cannot crash the run.
  if (allocation.freed) {
    const bool on_device = allocation.kind == MemoryKind::device;
    const MemoryKind kind = on_device || traits.reaches_pinned ? allocation.kind : MemoryKind::pageable;
    storage.stand_in = runtime_.allocate(1, kind, allocation.device);
  }
}

std::vector<Stage::DeviceKernel> Stage::functions_for(const KernelSpec& spec, std::size_t number) {
  if (spec.own) return {{runtime_.make_kernel(define_own_kernel(spec)), SIZE_MAX, spec.own->shape}};
  std::vector<DeviceKernel> functions;
  for (std::size_t words = std::clamp<std::size_t>(spec.most_words, 1, most_words_in_one_function);;
       words = std::min(2 * words, spec.most_words)) {
    KernelDefinition definition = define_data_kernel(number, words, spec.extra_arguments);
    definition.compile_ns = spec.compile_ns;
    functions.push_back({runtime_.make_kernel(std::move(definition)), words,
                         shape_for(spec.cost.share, runtime_.world().driver.traits().resident_threads)});
    if (words >= spec.most_words) return functions;
  }
}

void Stage::make_kernels(bool compile_now) {
  for (const KernelSpec& spec : scenario_.kernels) {
    std::vector<DeviceKernel>& functions = kernels_.emplace_back();
    if (!spec.used) continue;
    functions = functions_for(spec, kernels_.size() - 1);
    if (!compile_now) continue;
    for (const DeviceId device : devices_in_use_) {
      functions.front().kernel.build(device);
      try {
        for (const DeviceKernel& wider : functions) wider.kernel.build(device);
      } catch (const DeviceError&) {
        // Too many arguments for this device. The error comes again if a launch really needs that many.
      }
    }
  }
}

const Stage::DeviceKernel& Stage::kernel(std::uint32_t spec, std::size_t words) const {
  return *std::find_if(kernels_[spec].begin(), kernels_[spec].end(),
                       [&](const DeviceKernel& function) { return function.words >= words; });
}

Endpoint Stage::source(const StorageObject* object) const {
  if (object == nullptr) return host_source_;
  return is_tracked(*object) ? Endpoint(buffer(*object)) : Endpoint(address(*object));
}

Endpoint Stage::destination(const StorageObject* object) const {
  return object == nullptr ? host_destination_ : source(object);
}

void Stage::require_live(const Step& step, Indexes indexes) const {
  for_each_access(step, indexes,
                  [&](std::uint32_t object, AccessMode /*mode*/) { live_object(object, step.place); });
}

void Stage::dispose(const StorageObject& object, const Step& step) {
  Storage& storage = storage_[object.allocation];
  if (storage.disposed.exchange(true)) refuse_disposed(scenario_, object, step.place);
  if (storage.buffer) {
    storage.buffer->destroy(origin_of(step));
  } else {
    runtime_.free(storage.stand_in);
  }
}

FinalData Stage::read_back() {
  const std::size_t word_count = scenario_.words.size();
  auto* const values = static_cast<std::uint64_t*>(
      allocate((word_count + scenario_.devices) * sizeof(std::uint64_t), MemoryKind::pinned));
  const Queue queue = runtime_.make_queue({true, devices_in_use_.front()});
  const auto is_live = [&](const Word& word) { return !storage_[word.allocation].disposed; };
  for (std::size_t index = 0; index < word_count; ++index) {
    const Word& word = scenario_.words[index];
    if (!is_live(word)) continue;
    const StorageObject object{{}, word.allocation, word.range};
    queue.submit(CommandGroup::copy(source(&object), values + index, word.range.size()).discard_event());
  }
  for (const DeviceId device : devices_in_use_) {
    queue.submit(
        CommandGroup::copy(digest_on(device), values + word_count + index_of(device), sizeof *values));
  }
  queue.wait();

  FinalData data{{}, host_digest_};
  for (std::size_t index = 0; index < word_count; ++index) {
    data.words.push_back(is_live(scenario_.words[index]) ? std::optional(values[index]) : std::nullopt);
  }
  for (std::size_t device = 0; device < scenario_.devices; ++device)
    data.digest += values[word_count + device];
  return data;
}

}  // namespace dagwright::scenarios
