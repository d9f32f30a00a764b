#pragma once

#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "graph.hpp"
#include "pace.hpp"
#include "tracker.hpp"

namespace dagwright::native {

/// The right to call the driver, which one thread has at a time, and the pile that it is to issue.
struct Turn {
  std::vector<Ticket> pile;
  IssueReport report;
  bool timed = false;
  Nanoseconds began_ns = 0;
  Nanoseconds ended_ns = 0;

  auto fields() const { return std::tie(pile, report); }
};

/// What a thread has to do once it has dropped the lock, in the order of the members.
struct Duties {
  // NOLINTNEXTLINE(modernize-use-equals-default): `= default` would zero all the room for a job and a turn.
  Duties() {}

  Effects effects;
  std::size_t helpers_to_wake = 0;
  bool await_turn = false;   ///< Block until `may_claim_turn`, then `claim_turn`.
  std::optional<Turn> turn;  ///< Issue it, then `end_turn`.

  auto fields() const { return std::tie(effects, helpers_to_wake, await_turn, turn); }
};

/// How far a wait has got. With neither a cover nor a turn, it has to block until `can_advance`.
struct Progress {
  Progress() {}  // NOLINT(modernize-use-equals-default): as for `Duties`.

  Frontier left;               ///< To wait for after the cover.
  std::optional<Cover> cover;  ///< Ask the driver.
  std::optional<Turn> turn;    ///< The next command is still in the pile, so the waiter issues that.

  auto fields() const { return std::tie(left, cover, turn); }
};

/// What a helper thread is to do next, in the order of the members.
struct HelperJob {
  Duties duties;
  bool is_last = false;             ///< It already counts as idle, and goes on to wait for `has_helper_job`.
  std::optional<Position> watched;  ///< It waits for this on behalf of the nodes that do.
  Progress progress;                ///< Of that wait.
  bool escorts = false;             ///< It sleeps, and then calls `look_at_convoy`.

  auto fields() const { return std::tie(duties, is_last, watched, progress, escorts); }
};

/// Everything under the scheduler's lock. Each call is one critical section, and returns what is left to do.
///
/// The turn at the driver goes to the submitter while the driver keeps up, to a helper thread when it does
/// not, or to any thread that would otherwise wait for that helper.
class Dispatcher {
 public:
  /// `helper_body` is what each helper thread runs; they are started as they are needed.
  Dispatcher(const World& world, const Placement& placement, bool batching, const Convoy::Setup& convoy,
             std::function<void()> helper_body);

  Completion submit(Command& command, Duties& duties);
  Duties finish(Completion node);
  Duties complete(Position position);

  /// As `finish`, for a worker that has time to spare. If a node has come to wait for the device, the worker
  /// is to watch that position itself, and then to call `end_watch`.
  Duties finish_job(Completion node, std::optional<Position>& to_watch);
  Duties end_watch(Position watched, std::optional<Position> reached);

  bool may_claim_turn() const { return !turn_taken_ || graph_.lanes().pile_size() == 0; }
  Duties claim_turn();
  Duties end_turn(Turn turn);

  bool has_helper_job() const { return stopping_ || jobs_for_helpers() != 0; }
  bool stopping() const { return stopping_; }
  /// For an idle helper, once `has_helper_job` and unless `stopping`.
  HelperJob first_job();
  /// For a helper that has watched a position or, with none, had a turn.
  HelperJob next_job(std::optional<Position> watched, std::optional<Position> reached);
  HelperJob look_at_convoy();
  /// Returns the threads to wake and join.
  std::vector<ThreadId> stop_helpers();

  /// Comes before a wait or query. Returns duties if the convoy stood in the way.
  std::optional<Duties> expect(const Frontier& awaited);
  /// Never takes the turn.
  Progress query(Completion completion) const;
  /// Takes a wait as far as it can go without the driver.
  void advance(Progress& progress);
  bool can_advance(const Progress& progress) const;
  /// Returns whether the access may begin. If not, waiters are woken when it may.
  bool request(Completion access);

  Tracker& tracker() { return tracker_; }
  Graph& graph() { return graph_; }
  const Graph& graph() const { return graph_; }
  Meter& meter() { return meter_; }

  auto fields() const {
    return std::tie(graph_, tracker_, turn_taken_, pile_is_for_helper_, helper_issues_, escort_, helpers_,
                    idle_helpers_, jobs_announced_, stopping_);
  }

 private:
  enum class Escort : std::uint8_t { none, called, present };

  /// Decides who issues what was piled.
  void settle(Duties& duties);
  bool wants_turn();
  /// Submitters then pause. The pile holds only device work that needs nothing more from the host.
  bool pile_is_full() const;
  void call_helpers(Duties& duties);
  std::size_t jobs_for_helpers() const {
    return graph_.unwatched() + (pile_is_for_helper_ ? 1 : 0) + (escort_ == Escort::called ? 1 : 0);
  }
  void watch(Position position, HelperJob& job);
  Turn begin_turn();
  void give_turn(Duties& duties);

  const World& world_;
  bool batching_;
  Meter meter_;
  Graph graph_;
  Tracker tracker_;
  Pace pace_;
  Turn spare_turn_;  ///< Only its memory is reused.
  bool turn_taken_ = false;
  bool pile_is_for_helper_ = false;  ///< And no helper has come for it yet.
  bool helper_issues_ = false;       ///< One has, and will look at the pile again after its turn.
  Escort escort_ = Escort::none;
  std::function<void()> helper_body_;
  std::vector<ThreadId> helpers_;
  std::size_t idle_helpers_ = 0;
  std::size_t jobs_announced_ = 0;
  bool stopping_ = false;
};

}  // namespace dagwright::native
