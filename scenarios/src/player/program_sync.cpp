#include "program_sync.hpp"

#include <fmt/format.h>

#include "dagwright/scenarios/data_kernel.hpp"

namespace dagwright::scenarios {
namespace {

std::uint64_t number_of(const SyncName& name) {
  return mix(name.reference->base) + static_cast<std::uint64_t>(name.index);
}

}  // namespace

template <class Ready, class Change>
void ProgramSync::when(Wait::Kind kind, const SyncName& name, const Ready& ready, const Change& change) {
  const std::string spelled = world_.observer != nullptr ? name.spelled() : "";
  const ObservedWait observed(world_, {kind, number_of(name), name.origin, spelled});
  const auto state = state_.lock_when(changed_, [&](const State& now) { return aborted_ || ready(now); });
  throw_if_aborted();
  change(*state);
}

template <class Change>
void ProgramSync::announce(const Change& change) {
  change(*state_.lock());
  changed_.notify_all();
}

template <class Change>
void ProgramSync::signal(const SyncName& name, const Change& change) {
  if (world_.observer != nullptr) world_.observer->signalled(number_of(name));
  announce(change);
}

void ProgramSync::start_together() {
  if (threads_ == 1) return;
  announce([](State& state) { ++state.started; });
  world_.platform.checkpoint("starting together");
  state_.lock_when(changed_, [&](const State& now) { return aborted_ || now.started == threads_; });
}

void ProgramSync::lock(const SyncName& mutex) {
  when(
      Wait::Kind::lock, mutex, [&](const State& now) { return !now.locked.contains(mutex.key()); },
      [&](State& state) {
        state.locked.insert(mutex.key());
        ++kept_;
        if (world_.observer != nullptr)
          world_.observer->lock_taken(world_.platform.current_thread(), number_of(mutex));
      });
}

void ProgramSync::unlock(const SyncName& mutex) {
  signal(mutex, [&](State& state) {
    state.locked.erase(mutex.key());
    --kept_;
    if (world_.observer != nullptr) world_.observer->lock_dropped(number_of(mutex));
  });
}

void ProgramSync::set(const SyncName& flag) {
  signal(flag, [&](State& state) {
    if (state.flags.insert(flag.key()).second) ++kept_;
  });
}

void ProgramSync::await(const SyncName& flag) {
  when(
      Wait::Kind::flag, flag, [&](const State& now) { return now.flags.contains(flag.key()); },
      [](State& /*state*/) {});
}

void ProgramSync::send(const SyncName& channel, Event event) {
  ++kept_;
  signal(channel, [&](State& state) { state.channels[channel.key()].push_back(event); });
}

Event ProgramSync::receive(const SyncName& channel) {
  Event event;
  when(
      Wait::Kind::channel, channel, [&](const State& now) { return now.channels.contains(channel.key()); },
      [&](State& state) {
        std::deque<Event>& events = state.channels[channel.key()];
        event = events.front();
        events.pop_front();
        --kept_;
        if (events.empty()) state.channels.erase(channel.key());
      });
  return event;
}

void ProgramSync::refuse_room(const formats::Place& place) {
  formats::fail(place, fmt::format("the run keeps more than the limit of {} events, flags and locks; use an "
                                   "index again, as in e(i % 4), and receive what is sent",
                                   most_kept));
}

void ProgramSync::abort() {
  announce([&](State& /*state*/) { aborted_ = true; });
}

}  // namespace dagwright::scenarios
