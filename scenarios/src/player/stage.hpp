#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "dagwright/runtime.hpp"
#include "dagwright/scenarios/scenario.hpp"
#include "replay.hpp"
#include "step_values.hpp"

namespace dagwright::scenarios {

/// The queues, storage and kernels that a scenario declares, made on a runtime before the clock starts.
class Stage {
 public:
  struct DeviceKernel {
    Kernel kernel;
    std::size_t words;  ///< Every launch passes this many.
    LaunchShape shape;
  };

  Stage(const Scenario& scenario, Runtime& runtime, bool compile_now);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  const std::vector<Queue>& queues() const { return queues_; }
  const DeviceKernel& kernel(std::uint32_t spec, std::size_t words) const;
  std::uint64_t* digest_on(DeviceId device) const { return device_digests_[index_of(device)]; }
  std::uint64_t& host_digest() { return host_digest_; }

  /// Throws `InputError` at `place` if the object has been destroyed or freed.
  const StorageObject& live_object(std::uint32_t object, const formats::Place& place) const {
    const StorageObject& named = scenario_.objects[object];
    if (storage_[named.allocation].disposed.load(std::memory_order_relaxed))
      refuse_disposed(scenario_, named, place);
    return named;
  }
  /// The same for all that the step accesses.
  void require_live(const Step& step, Indexes indexes) const;
  bool is_tracked(const StorageObject& object) const {
    return scenario_.allocations[object.allocation].tracked;
  }
  SubBuffer buffer(const StorageObject& object) const {
    return storage_[object.allocation].buffer->sub_buffer(object.range.begin, object.range.size());
  }
  std::byte* address(const StorageObject& object) const {
    return storage_[object.allocation].memory + object.range.begin;
  }
  /// Null stands for `host`.
  Endpoint source(const StorageObject* object) const;
  Endpoint destination(const StorageObject* object) const;

  /// A command writes only an object's words. It may discard the other bytes unless a copy could move them
  /// into a word.
  AccessMode buffer_mode(const StorageObject& object, AccessMode mode) const {
    const bool must_keep =
        mode == AccessMode::write && scenario_.allocations[object.allocation].all_bytes_count;
    return must_keep ? AccessMode::read_write : mode;
  }

  void dispose(const StorageObject& object, const Step& step);

  /// Every command must be complete.
  FinalData read_back();

 private:
  struct Storage {
    std::optional<Buffer> buffer;
    std::byte* memory = nullptr;
    void* stand_in = nullptr;
    std::atomic<bool> disposed{false};  ///< Only errors depend on it, so the search need not see it.
  };

  void* allocate(std::size_t bytes, MemoryKind kind, DeviceId device = {});
  void make_storage(const Allocation& allocation, Storage& storage);
  std::vector<DeviceKernel> functions_for(const KernelSpec& spec, std::size_t number);
  void make_kernels(bool compile_now);

  const Scenario& scenario_;
  Runtime& runtime_;
  std::vector<Queue> queues_;
  std::vector<DeviceId> devices_in_use_;
  std::vector<Storage> storage_;
  std::vector<void*> allocations_;
  std::vector<std::vector<DeviceKernel>> kernels_;  ///< Each name's functions, narrowest first.
  std::vector<std::uint64_t*> device_digests_;
  std::uint64_t host_digest_ = 0;
  void* host_source_ = nullptr;
  void* host_destination_ = nullptr;
};

}  // namespace dagwright::scenarios
