#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/rules/wait_for_graph.hpp"
#include "dagwright/seams/observer.hpp"
#include "held_commands.hpp"

namespace dagwright {

/// Observes one runtime on real threads, at a few nanoseconds a call, so that another thread can ask who
/// waits for whom.
class Watch final : public Observer {
 public:
  /// One wait of one thread.
  struct Waiter {
    ThreadId thread{};
    pid_t system_id = 0;
    std::uint64_t change = 0;  ///< Tells it from the thread's other waits.
    Wait::Kind kind{};
    std::uint64_t object = 0;
    Origin origin;
    std::uint64_t logged = 0;  ///< Commands, when it began.
    bool holds_something = false;

    bool operator==(const Waiter& other) const { return thread == other.thread && change == other.change; }
  };

  struct Glimpse {
    std::vector<Waiter> waiters;
    std::uint64_t activity = 0;  ///< Grows with whatever the program does.
  };

  Watch();

  /// Of runtimes in this process that have not ended.
  static std::uint64_t count_alive();

  Glimpse glimpse();
  /// Unless `trusts_holders`, it leaves out who holds an accessor that may have gone to another thread.
  rules::WaitForGraph graph_of(const std::vector<Waiter>& waiters, bool trusts_holders);

  /// Once it is true, the runtime makes no more calls.
  bool has_ended();

  void queue_created(QueueId queue, const QueueOptions& options) override;
  void submitted(ThreadId thread, const Command& command) override;
  void started_on_host(ThreadId thread, CommandId command) override;
  void finished(CommandId command) override;
  void blocked(ThreadId thread, const Wait& wait) override;
  void unblocked(ThreadId thread) override;
  void runtime_ended() override;
  void named(Named kind, std::uint64_t id, std::string_view name) override;
  void tidies_up(ThreadId thread) override;
  void lock_taken(ThreadId thread, std::uint64_t lock) override;
  void lock_dropped(std::uint64_t lock) override;

 private:
  /// Only its own thread writes it. `change` is odd during a wait, and guards the wait's fields as a seqlock.
  struct alignas(64) Thread {
    std::atomic<std::uint64_t> change{0};
    std::atomic<Wait::Kind> kind{};
    std::atomic<std::uint64_t> object{0};
    std::atomic<const char*> file{""};
    std::atomic<std::uint32_t> line{0};
    std::atomic<std::uint64_t> logged{0};
    std::atomic<CommandId> running{};
    AppendLog<CommandId> finished;
    // Under the mutex.
    pid_t system_id = 0;
    std::string awaited_name;
    bool tidies_up = false;
  };

  Thread& own();
  Thread& enrol();
  void tidy();
  /// Needs the mutex.
  void read_logs();
  bool holds_something(ThreadId id, const Thread& thread) const;

  const std::uint64_t serial_;
  // Every thread reads the above at every call, so what the submitter writes begins a new cache line.
  alignas(64) HeldCommands commands_;
  // For the submitter.
  bool logs_device_commands_ = false;
  std::uint64_t tidied_at_ = 0;

  std::mutex mutex_;
  bool ended_ = false;
  std::uint64_t read_at_last_glimpse_ = 0;
  int glimpses_stuck_ = 0;
  std::map<ThreadId, Thread> threads_;
  std::map<CommandId, ThreadId> accessor_holders_;
  std::map<std::uint64_t, ThreadId> lock_owners_;
  std::map<std::pair<Named, std::uint64_t>, std::string> names_;
};

}  // namespace dagwright
