#pragma once

#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "../forwarding_observer.hpp"
#include "dagwright/rules/timeline.hpp"

namespace dagwright {

/// Writes what it observes into a timeline, and passes it on to `next`, if there is one. The device's side
/// comes from a `RecordingDriver`.
class Recorder final : public ForwardingObserver {
 public:
  Recorder(rules::Timeline& timeline, Observer* next) : ForwardingObserver(next), timeline_(timeline) {}

  /// Before the first call.
  void begin(Platform& platform) { platform_ = &platform; }
  /// After the last. Throws `InputError` if the run was too long to record.
  void end();

  std::uint32_t add_stream(DeviceId device);
  /// The current thread's, from now. Returns its index or, past the limit, none.
  std::uint32_t begin_call(DriverCall kind);
  void end_call(std::uint32_t call);
  /// Returns the first node's index. It is a batch if it has several.
  std::uint32_t add_operations(std::uint32_t call, std::uint32_t stream, const Batch& batch);
  void set_execution(std::uint32_t operation, rules::Interval time);

  /// The modelled driver tells its observer of operations by the ids that it was given, which are these.
  static CommandId id_of_operation(std::uint32_t operation) { return CommandId{operation_mark | operation}; }

  void queue_created(QueueId queue, const QueueOptions& options) override;
  void submitted(ThreadId thread, const Command& command) override;
  void started(CommandId command) override;
  void started_on_host(ThreadId thread, CommandId command) override;
  void finished(CommandId command) override;
  void blocked(ThreadId thread, const Wait& wait) override;
  void unblocked(ThreadId thread) override;
  void named(Named kind, std::uint64_t id, std::string_view name) override;
  void signalled(std::uint64_t object) override;

 private:
  static constexpr std::uint64_t operation_mark = 0xffff'ffff'0000'0000;

  /// The rules are applied after the run, so that they do not slow it.
  struct Declared {
    CommandId id;
    std::vector<Access> accesses;
    std::vector<Event> after;
  };

  struct Thread {
    std::uint32_t index = 0;
    rules::Timeline::Blocking wait;
    std::uint64_t awaited = 0;  ///< That wait's object, as it was given.
    std::uint32_t submitting = rules::Timeline::none;
    std::uint32_t host_task = rules::Timeline::none;  ///< The latest that it ran.
  };

  // These need the mutex.
  Thread& thread_of(ThreadId id);
  std::uint32_t text_of(const std::string& text);
  std::uint32_t place_of(Origin origin);
  std::uint32_t command_of(CommandId id) const;
  bool has_room() const;
  void find_last_users();

  rules::Timeline& timeline_;
  Platform* platform_ = nullptr;
  std::mutex mutex_;
  rules::Ordering ordering_;
  std::vector<Declared> declared_;
  std::vector<CommandId> commands_of_operations_;
  std::unordered_map<CommandId, std::uint32_t> commands_;
  std::unordered_map<CommandId, Nanoseconds> began_ns_;
  std::map<ThreadId, Thread> threads_;
  std::unordered_map<std::string, std::uint32_t> texts_{{"", 0}};
  std::map<std::pair<const char*, std::uint32_t>, std::uint32_t> places_;
};

}  // namespace dagwright
