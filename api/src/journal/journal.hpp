#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_map>

#include "../device_timer.hpp"
#include "../forwarding_observer.hpp"
#include "journal_file.hpp"
#include "thread_event.hpp"

namespace dagwright {

/// Writes down, for `dagwright record`, what a program asks of one runtime and how long its commands run. It
/// ends a process that can never go on, so that the recording does end.
class Journal final : public ForwardingObserver {
 public:
  /// Null unless the process is being recorded.
  static const char* wanted_in();

  Journal(const std::string& folder, Observer* next) : ForwardingObserver(next), file_(folder) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal() override { stop_patrol(); }

  /// Before the first call, on the thread that makes the runtime.
  void begin(const World& world, bool simulated);
  /// The program can never go on.
  void note_hang();
  bool has_ended();

  void queue_created(QueueId queue, const QueueOptions& options) override;
  void buffer_created(BufferId buffer, std::size_t bytes) override;
  void allocated(const void* memory, std::size_t bytes, MemoryKind kind, DeviceId device) override;
  void freed(const void* memory) override;
  void flushed(QueueId queue) override;
  void queried(CommandId command) override;
  Stopwatch* stopwatch_for(const Command& command, DeviceId device) override;
  void submitted(ThreadId thread, const Command& command) override;
  void issued(CommandId command) override;
  void started_on_host(ThreadId thread, CommandId command) override;
  void finished(CommandId command) override;
  void blocked(ThreadId thread, const Wait& wait) override;
  void unblocked(ThreadId thread) override;
  void runtime_ending() override;
  void runtime_ended() override;
  void tidies_up(ThreadId thread) override;

 private:
  using Timing = std::unique_ptr<DeviceTimer::Timing>;

  struct Thread {
    std::uint32_t number = 0;
    Nanoseconds left_at_ns = 0;  ///< When it last left the runtime.
    Nanoseconds work_ns = 0;
    int calls_open = 0;  ///< How deep it is inside the runtime.
    bool tidies_up = false;
    CommandId task = CommandId::none;  ///< That it runs.
    bool task_has_steps = false;
    Timing next_timing{};
    std::set<CommandId> queried{};

    void work_until(Nanoseconds time_ns);
  };

  void write(const rules::journal::Part& part);
  void patrol();
  void stop_patrol();

  // These need the mutex.
  Thread& thread_with(ThreadId id);
  /// First writes what threads have done meanwhile, which may include starting this one.
  Thread& own();
  void add_thread_events();
  void add(const ThreadEvent& event);
  void count_work(Thread& thread) { thread.work_until(world_->platform.now()); }
  void add_step(const rules::journal::Part& part);
  std::uint32_t place_of(Origin origin);
  /// Stops at the first that has not ended, unless `all`.
  void read_timings(bool all);

  std::mutex mutex_;
  JournalFile file_;
  std::optional<World> world_;
  bool simulated_ = false;
  Nanoseconds begun_at_ns_ = 0;
  std::map<ThreadId, Thread> threads_;
  const std::atomic<const ThreadEvent*>* newest_event_ = nullptr;  ///< Null if threads cannot be seen.
  const ThreadEvent* last_event_added_ = nullptr;
  std::map<QueueId, DeviceId> devices_;
  std::map<DeviceId, DeviceTimer> timers_;
  std::unordered_map<CommandId, Timing> unissued_;
  std::deque<std::pair<CommandId, Timing>> issued_;
  std::unordered_map<CommandId, Nanoseconds> host_tasks_began_ns_;
  std::set<CommandId> accessors_;

  enum class Phase : std::uint8_t { running, ending, ended } phase_ = Phase::running;
  bool stopping_ = false;
  std::condition_variable stop_wanted_;
  std::thread patrol_;
};

}  // namespace dagwright
