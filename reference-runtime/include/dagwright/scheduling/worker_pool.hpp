#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dagwright/scheduling/start_thread.hpp"
#include "dagwright/seams/guarded.hpp"

namespace dagwright {

struct PoolSize {
  std::size_t threads = 1;  ///< Up to this many start as soon as a job would have to wait.
  bool elastic = false;     ///< Past that, one is added whenever jobs wait and none has started lately.
};

/// Runs jobs in FIFO order on threads that it starts on demand. `StateWriter` must be able to write a `Job`.
template <class Job>
class WorkerPool {
 public:
  /// May return a job for the same thread to run next, which saves handing it over. It must not throw.
  using Run = std::function<std::optional<Job>(Job&)>;

  WorkerPool(Platform& platform, std::string name, PoolSize size, Run run)
      : platform_(platform),
        name_(std::move(name)),
        size_(size),
        run_(std::move(run)),
        state_(platform),
        posted_(platform),
        backed_up_(platform) {}
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { stop(); }

  void post(Job job) {
    const Recap recap(platform_);
    const bool has_idle_worker = enqueue(std::move(job));
    recap.keep_only("waking a worker", has_idle_worker);
    if (has_idle_worker) posted_.notify_one();
    recap.keep_only("posted a job");
  }

  /// Waits for the jobs that are running. Jobs that have not started, or are posted later, are dropped.
  void stop() {
    if (std::exchange(stopped_, true)) return;
    const Recap recap(platform_);
    auto state = state_.lock();
    state->stopping = true;
    const std::vector<ThreadId> threads = state->threads;
    state.unlock();
    recap.keep_only("stopping workers", threads);
    if (threads.empty()) return;
    posted_.notify_all();
    if (size_.elastic) backed_up_.notify_all();
    for (const ThreadId thread : threads) platform_.join(thread);
  }

 private:
  static constexpr Nanoseconds patience_ns = 1'000'000;

  struct State {
    std::deque<Job> jobs;
    std::vector<ThreadId> threads;
    std::size_t workers = 0;
    std::size_t busy = 0;
    bool started_lately = false;
    bool stopping = false;

    bool backed_up() const { return jobs.size() > workers - busy; }
    bool has_supervisor() const { return threads.size() > workers; }
    auto fields() const { return std::tie(jobs, threads, workers, busy, started_lately, stopping); }
  };

  /// Returns whether an idle worker will take the job.
  bool enqueue(Job job) {
    const auto state = state_.lock();
    if (state->stopping) return false;
    state->jobs.push_back(std::move(job));
    if (!state->backed_up()) return true;
    if (state->workers < size_.threads) {
      add_worker(*state);
    } else if (size_.elastic) {
      alert_supervisor(*state);
    }
    return false;
  }

  void add_worker(State& state) {
    if (start_thread(
            platform_, name_ + " " + std::to_string(state.workers + 1), [this] { work(); }, state.threads))
      ++state.workers;
  }

  void alert_supervisor(State& state) {
    if (state.has_supervisor()) {
      backed_up_.notify_all();
    } else {
      start_thread(platform_, name_ + " supervisor", [this] { supervise(); }, state.threads);
    }
  }

  void work() {
    while (std::optional<Job> job = await_job()) {
      while (job) {
        platform_.checkpoint("running a job", *job);
        job = run_(*job);
        if (!job) job = next_job_or_rest();
      }
    }
  }

  std::optional<Job> await_job() {
    platform_.checkpoint("waiting for a job");
    const auto state =
        state_.lock_when(posted_, [](const State& now) { return now.stopping || !now.jobs.empty(); });
    if (state->stopping) return std::nullopt;
    ++state->busy;
    return take_job(*state);
  }

  std::optional<Job> next_job_or_rest() {
    platform_.checkpoint("finished a job");
    const auto state = state_.lock();
    if (!state->stopping && !state->jobs.empty()) return take_job(*state);
    --state->busy;
    return std::nullopt;
  }

  Job take_job(State& state) {
    Job job = std::move(state.jobs.front());
    state.jobs.pop_front();
    state.started_lately = state.has_supervisor();
    return job;
  }

  /// A blocked job cannot be told from a slow one, so both get company after a while.
  void supervise() {
    while (await_backlog()) {
      platform_.checkpoint("being patient");
      platform_.sleep(patience_ns);
      const auto state = state_.lock();
      if (!state->stopping && state->backed_up() && !state->started_lately) add_worker(*state);
    }
  }

  bool await_backlog() {
    platform_.checkpoint("waiting for a backlog");
    const auto state =
        state_.lock_when(backed_up_, [](const State& now) { return now.stopping || now.backed_up(); });
    state->started_lately = false;
    return !state->stopping;
  }

  Platform& platform_;
  std::string name_;
  PoolSize size_;
  Run run_;
  Guarded<State> state_;
  Condition posted_;
  Condition backed_up_;
  bool stopped_ = false;  ///< Only the owner's thread touches it.
};

}  // namespace dagwright
