#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "dagwright/runtime.hpp"
#include "dagwright/scenarios/scenario.hpp"
#include "dagwright/seams/guarded.hpp"
#include "dagwright/seams/observer.hpp"

namespace dagwright::scenarios {

/// A mutex, flag or channel as one step names it.
struct SyncName {
  using Key = std::pair<std::uint32_t, std::int64_t>;

  const Reference* reference = nullptr;
  std::int64_t index = 0;
  Origin origin;

  Key key() const { return {reference->base, index}; }
  std::string spelled() const { return reference->spelled(index); }
  auto fields() const { return std::tie(reference->base, index); }
};

/// Ends the threads and host tasks of a run in which another has met an error.
struct RunAborted {};

/// The program's own locks, flags and channels. A call that blocks throws `RunAborted` after `abort`.
class ProgramSync {
 public:
  ProgramSync(const World& world, std::size_t threads)
      : world_(world), threads_(threads), state_(world.platform), changed_(world.platform) {}

  /// Returns once every thread has called it.
  void start_together();

  void lock(const SyncName& mutex);
  void unlock(const SyncName& mutex);
  void set(const SyncName& flag);
  void await(const SyncName& flag);
  void send(const SyncName& channel, Event event);
  Event receive(const SyncName& channel);

  /// Counts an event name that has been bound for the first time.
  void note_bound() { kept_.fetch_add(1, std::memory_order_relaxed); }
  /// Throws `InputError` once too many events, flags and locks are kept.
  void require_room(const formats::Place& place) const {
    if (kept_.load(std::memory_order_relaxed) > most_kept) refuse_room(place);
  }

  void abort();
  void throw_if_aborted() const {
    if (aborted_.load(std::memory_order_relaxed)) throw RunAborted();
  }

 private:
  static constexpr std::size_t most_kept = 20'000'000;
  [[noreturn]] static void refuse_room(const formats::Place& place);

  struct State {
    std::size_t started = 0;
    std::set<SyncName::Key> locked;
    std::set<SyncName::Key> flags;
    std::map<SyncName::Key, std::deque<Event>> channels;  ///< None is empty.

    auto fields() const { return std::tie(started, locked, flags, channels); }
  };

  template <class Ready, class Change>
  void when(Wait::Kind kind, const SyncName& name, const Ready& ready, const Change& change);
  template <class Change>
  void announce(const Change& change);
  template <class Change>
  void signal(const SyncName& name, const Change& change);

  const World& world_;
  std::size_t threads_;
  Guarded<State> state_;
  Condition changed_;
  // Only errors depend on these, so the search need not see them.
  std::atomic<bool> aborted_{false};
  std::atomic<std::size_t> kept_{0};
};

}  // namespace dagwright::scenarios
