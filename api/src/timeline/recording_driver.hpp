#pragma once

#include <array>
#include <deque>
#include <map>
#include <mutex>

#include "dagwright/seams/driver.hpp"
#include "device_clock.hpp"
#include "recorder.hpp"

namespace dagwright {

/// Passes each call on, and records it. If the driver has timed events, it puts one before and one after each
/// item of a stream, which orders nothing but takes time.
class RecordingDriver final : public Driver {
 public:
  /// The modelled driver tells the recorder of its operations itself.
  RecordingDriver(const World& world, Recorder& recorder, bool simulated);
  ~RecordingDriver() override;

  /// Once every stream is destroyed, gives the recorder the operations' times. Returns how early a device's
  /// may be, drift apart.
  Nanoseconds report_times();

  void destroy(Stream stream) noexcept override;
  void destroy(DriverEvent event) noexcept override { real_.destroy(event); }
  void destroy(Function function) noexcept override { real_.destroy(function); }
  void destroy_plan(BatchPlan plan) noexcept override { real_.destroy_plan(plan); }

 private:
  struct Item {
    std::uint32_t first_operation = 0;
    std::uint32_t operations = 0;
    std::array<Stamp, 2> stamps{};
    std::array<DriverEvent, 2> events{};
  };

  /// A physical device's first event, which an idle stream passed at once.
  struct Epoch {
    Stamp stamp;
    Nanoseconds seen_at_ns = 0;
    DriverEvent event{};
  };

  /// Only the thread that adds work to the stream uses it.
  struct StreamState {
    std::uint32_t index = 0;
    DeviceId device{};
    DriverEvent epoch{};
    std::deque<Item> items{};
    std::size_t items_read = 0;
    std::vector<DriverEvent> spare_events{};
  };

  template <class Call>
  auto noted(DriverCall kind, const Call& call);
  template <class Call>
  void add(DriverCall kind, Stream stream, const Batch& batch, const Call& call);
  template <class Work, class Call>
  void add_one(DriverCall kind, Stream stream, CommandId command, const Call& call);
  void stamp(Stream stream, StreamState& state, Item& item, std::size_t side);
  void read_oldest(StreamState& state);
  StreamState& state_of(Stream stream);

  Stream do_create_stream(DeviceId device, Priority priority) override;
  DriverEvent do_create_event(DeviceId device) override;
  void* do_allocate(MemoryKind kind, DeviceId device, std::size_t bytes) override;
  void do_free(MemoryKind kind, DeviceId device, void* memory) noexcept override;
  Function do_compile(DeviceId device, const KernelDefinition& kernel) override;
  void do_launch(Stream stream, CommandId command, const Launch& launch) override;
  void do_copy(Stream stream, CommandId command, const Copy& copy) override;
  void do_fill(Stream stream, CommandId command, const Fill& fill) override;
  BatchPlan do_instantiate(DeviceId device, const Batch& batch) override;
  void do_launch_batch(Stream stream, BatchPlan plan, const Batch& batch) override;
  void do_record(Stream stream, DriverEvent event) override;
  void do_stream_wait(Stream stream, DriverEvent event) override;
  void do_flush(Stream stream) override;
  bool do_query(DriverEvent event) override;
  bool do_query(Stream stream) override;
  void do_wait(DriverEvent event) override;
  void do_wait(Stream stream) override;

  Platform& platform_;
  Driver& real_;
  Recorder& recorder_;
  bool simulated_;
  std::mutex mutex_;
  std::deque<StreamState> states_;
  std::map<Stream, StreamState*> streams_;
  std::map<std::size_t, Epoch> epochs_;  ///< By physical device.
};

}  // namespace dagwright
