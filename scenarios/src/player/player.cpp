#include "dagwright/scenarios/player.hpp"

#include <algorithm>
#include <exception>
#include <system_error>
#include <vector>

#include "dagwright/seams/driver.hpp"
#include "thread_player.hpp"

namespace dagwright::scenarios {
namespace {

struct ThreadOutcome {
  ThreadPlayer::Tally tally;
  std::exception_ptr error;
};

/// An error ends the other threads too, and the host tasks that wait for this one.
void play_thread(Performance& performance, std::uint32_t thread, ThreadOutcome& outcome) {
  try {
    outcome.tally = ThreadPlayer(performance, thread).play();
  } catch (const RunAborted&) {
    // The thread that met the error reports it.
  } catch (...) {
    outcome.error = std::current_exception();
    performance.sync.abort();
  }
}

std::vector<ThreadOutcome> play_threads(Performance& performance) {
  Platform& platform = performance.runtime.world().platform;
  std::vector<ThreadOutcome> outcomes(performance.scenario.threads.size());
  std::vector<ThreadId> others;
  try {
    for (std::uint32_t thread = 1; thread < outcomes.size(); ++thread) {
      others.push_back(platform.spawn("scenario thread " + std::to_string(thread),
                                      [&, thread] { play_thread(performance, thread, outcomes[thread]); }));
    }
    play_thread(performance, 0, outcomes[0]);
  } catch (const std::system_error& error) {
    outcomes[0].error = std::make_exception_ptr(
        DeviceError(std::string("a thread of the scenario cannot start: ") + error.what()));
    performance.sync.abort();
  }
  platform.checkpoint("joining the scenario's threads");
  for (const ThreadId thread : others) platform.join(thread);
  return outcomes;
}

/// Waits for every queue even after a failure, since host tasks refer to the run.
void wait_for_queues(const Stage& stage, Platform& platform, std::exception_ptr& error) {
  for (const Queue& queue : stage.queues()) {
    platform.checkpoint("waiting for a queue at the end", queue.id());
    try {
      queue.wait({});
    } catch (const DeviceError&) {
      if (!error) error = std::current_exception();
    }
  }
  platform.checkpoint("after the last command");
}

}  // namespace

PlayResult play(const Scenario& scenario, Runtime& runtime, const PlayOptions& options) {
  const World& world = runtime.world();
  const bool checks_data = options.check_data && world.driver.traits().executes;
  Stage stage(scenario, runtime, !options.cold);
  ProgramSync sync(world, scenario.threads.size());
  Replay replay(scenario);
  Performance performance{scenario, runtime, stage, sync, checks_data ? &replay : nullptr};
  const WorkCounts work_before = runtime.work_done();
  const DriverCallCounts calls_before = world.driver.calls();

  std::vector<ThreadOutcome> outcomes = play_threads(performance);
  const Nanoseconds threads_ended_ns = world.platform.now();
  wait_for_queues(stage, world.platform, outcomes[0].error);
  const Nanoseconds ended_ns = world.platform.now();

  PlayResult result;
  result.ended_at_ns = ended_ns;
  const std::vector<AsyncError> thrown = runtime.take_errors();
  result.async_errors = thrown.size();
  if (!thrown.empty()) result.first_async_error = thrown.front().message();
  result.host.total_ns = result.host.wait_ns = ended_ns - threads_ended_ns;
  for (const auto& [tally, error] : outcomes) {
    if (error) std::rethrow_exception(error);
    result.commands += tally.commands;
    result.elapsed_ns = std::max(result.elapsed_ns, ended_ns - tally.began_ns);
    result.host.total_ns += tally.time.total_ns;
    result.host.submit_ns += tally.time.submit_ns;
    result.host.wait_ns += tally.time.wait_ns;
    result.host.work_ns += tally.time.work_ns;
  }
  result.counters = runtime.work_done() - work_before;
  result.driver_calls = world.driver.calls() - calls_before;
  if (options.when_complete) options.when_complete();

  if (checks_data) {
    const FinalData data = stage.read_back();
    result.checksum = checksum_of(data);
    result.wrong_data = replay.differences(data);
  }
  return result;
}

}  // namespace dagwright::scenarios
