#include <atomic>

#include "dagwright/hw/adapter.hpp"
#include "dagwright/seams/host_memory.hpp"

namespace dagwright::hw {
namespace {

constexpr const char* device_name = "a driver that does nothing";

DriverTraits null_traits(std::uint32_t devices) {
  DriverTraits traits{device_name, devices, devices};
  traits.batches = true;
  traits.executes = false;
  traits.has_shared_memory = true;
  return traits;
}

class NullDriver final : public Driver {
 public:
  explicit NullDriver(std::uint32_t devices) : Driver(null_traits(devices)) {}

  void destroy(Stream /*stream*/) noexcept override {}
  void destroy(DriverEvent /*event*/) noexcept override {}
  void destroy(Function /*function*/) noexcept override {}

 private:
  Stream do_create_stream(DeviceId /*device*/, Priority /*priority*/) override { return Stream{++streams_}; }
  DriverEvent do_create_event(DeviceId /*device*/) override { return {}; }
  void* do_allocate(MemoryKind /*kind*/, DeviceId /*device*/, std::size_t bytes) override {
    return allocate_host_memory(bytes);
  }
  void do_free(MemoryKind /*kind*/, DeviceId /*device*/, void* memory) noexcept override {
    free_host_memory(memory);
  }
  Function do_compile(DeviceId /*device*/, const KernelDefinition& /*kernel*/) override { return {}; }
  void do_launch(Stream /*stream*/, CommandId /*command*/, const Launch& /*launch*/) override {}
  void do_copy(Stream /*stream*/, CommandId /*command*/, const Copy& /*copy*/) override {}
  void do_fill(Stream /*stream*/, CommandId /*command*/, const Fill& /*fill*/) override {}
  BatchPlan do_instantiate(DeviceId /*device*/, const Batch& /*batch*/) override { return {}; }
  void do_launch_batch(Stream /*stream*/, BatchPlan /*plan*/, const Batch& /*batch*/) override {}
  void do_record(Stream /*stream*/, DriverEvent /*event*/) override {}
  void do_stream_wait(Stream /*stream*/, DriverEvent /*event*/) override {}
  void do_flush(Stream /*stream*/) override {}
  bool do_query(DriverEvent /*event*/) override { return true; }
  bool do_query(Stream /*stream*/) override { return true; }
  void do_wait(DriverEvent /*event*/) override {}
  void do_wait(Stream /*stream*/) override {}

  std::atomic<std::uintptr_t> streams_{0};
};

}  // namespace

Adapter null_adapter() {
  return {[] { return std::vector<std::string>{device_name}; },
          [](Platform& /*platform*/, const DriverRequest& request) -> std::unique_ptr<Driver> {
            return std::make_unique<NullDriver>(request.devices);
          }};
}

}  // namespace dagwright::hw
