#pragma once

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
  Nanoseconds began_ns = 0;
  Nanoseconds ended_ns = 0;

  auto fields() const { return std::tie(pile, report); }
};

/// What a thread has to do once it has dropped the lock, in the order of the members.
struct Duties {
  Effects effects;
  bool call_helper = false;
  bool await_turn = false;   ///< Block until `may_claim_turn`, then `claim_turn`.
  std::optional<Turn> turn;  ///< Issue it, then `end_turn`.

  auto fields() const { return std::tie(effects, call_helper, await_turn, turn); }
};

/// How far a wait has got. With none of these it has to block until `can_advance`.
struct WaitStep {
  bool complete = false;
  std::optional<Cover> cover;  ///< Ask the driver.
  std::optional<Turn> turn;    ///< Its command is still in the pile, so the waiter issues that.

  auto fields() const { return std::tie(complete, cover, turn); }
};

/// Everything under the scheduler's lock. Each call is one critical section, and returns what is left to do.
///
/// The turn at the driver goes to the submitter while the driver keeps up, to a helper thread when it does
/// not, or to any thread that would otherwise wait for that helper.
class Dispatcher {
 public:
  Dispatcher(const World& world, const Placement& placement, bool batching);

  Completion submit(Command& command, Duties& duties);
  Duties finish(Completion node);
  Duties complete(Position position);

  bool may_claim_turn() const { return !turn_taken_ || graph_.lanes().pile_size() == 0; }
  Duties claim_turn();
  /// With no turn, the helper is dismissed.
  Duties claim_turn_as_helper();
  Duties end_turn(Turn turn);

  /// Never takes the turn.
  WaitStep query(Completion completion) const;
  WaitStep advance(Completion completion);
  bool can_advance(Completion completion) const;
  /// Returns whether the access may begin. If not, waiters are woken when it may.
  bool request(Completion access);
  /// Without what is known to be complete.
  Frontier pending(const Frontier& frontier) const;

  Tracker& tracker() { return tracker_; }
  Graph& graph() { return graph_; }
  const Graph& graph() const { return graph_; }
  Meter& meter() { return meter_; }

  auto fields() const { return std::tie(graph_, tracker_, turn_taken_, helper_called_); }

 private:
  /// Decides who issues what was piled.
  void settle(Duties& duties);
  bool wants_turn();
  void call_helper_if_needed(Duties& duties);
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
  bool helper_called_ = false;
};

}  // namespace dagwright::native
