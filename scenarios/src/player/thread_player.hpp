#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "command_builder.hpp"
#include "dagwright/scenarios/player.hpp"
#include "host_actions.hpp"

namespace dagwright::scenarios {

/// Plays one thread's steps. Loops are played, never unrolled.
class ThreadPlayer {
 public:
  struct Tally {
    std::uint64_t commands = 0;
    Nanoseconds began_ns = 0;
    HostTime time;
  };

  ThreadPlayer(Performance& performance, std::uint32_t thread);

  Tally play();

 private:
  struct Held {
    std::uint32_t object;
    const Step* step;
    HostAccessor accessor;

    auto fields() const { return std::tie(object, accessor); }
  };

  void play(const Step& step);
  void submit(const Step& step);
  void acquire(const Step& step);
  void release(const Step& step);
  void act(const Step& step);

  const Queue& queue_of(const Step& step) const;
  Event event_at(const Reference& name, std::int64_t index) const;
  Event event_of(const Reference& name) const { return event_at(name, name.span(indexes_).first); }
  void bind(const Reference& name, Event event);

  template <class Call>
  void timed(Nanoseconds& total_ns, const Call& call) {
    const Nanoseconds began_ns = platform_.now();
    call();
    total_ns += platform_.now() - began_ns;
  }

  Performance& performance_;
  Runtime& runtime_;
  Platform& platform_;
  const ThreadScript& script_;
  Meter meter_;
  Tally tally_;

  // With the current step, these are all of the thread's state.
  CommandBuilder builder_;
  std::vector<std::int64_t> indexes_;
  std::vector<std::map<std::int64_t, Event>> events_;
  std::vector<Held> accessors_;
  HeldLocks locks_;
};

}  // namespace dagwright::scenarios
