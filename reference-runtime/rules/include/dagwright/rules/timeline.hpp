#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/counters.hpp"
#include "dagwright/rules/ordering.hpp"
#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/observer.hpp"

namespace dagwright::rules {

struct Interval {
  Nanoseconds begin_ns = 0;
  Nanoseconds end_ns = 0;

  Nanoseconds length_ns() const { return end_ns - begin_ns; }
};

/// All that happened in one run, on the platform's clock. Its parts name one another by index.
struct Timeline {
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr std::size_t max_commands = 1'000'000;

  /// In the order of submission.
  struct Command {
    CommandKind kind{};
    std::uint32_t label = 0;  ///< In `texts`, as is the place.
    std::uint32_t place = 0;
    QueueId queue{};
    std::uint32_t submitter = 0;
    Interval submission;
    std::vector<std::uint32_t> follows;  ///< Directly, by the rules.
    /// None if it never ended. A barrier's is the moment at which all that it follows had.
    std::optional<Interval> execution;
    std::uint32_t operation = none;  ///< On the device,
    std::uint32_t runner = none;     ///< or else the thread that ran or held it.
  };

  /// A kernel, copy or fill. On a real device, those of a batch all have the batch's times.
  struct Operation {
    CommandKind kind{};
    std::uint32_t command = none;  ///< None for the runtime's own data moves.
    std::uint32_t stream = 0;
    std::uint32_t call = 0;  ///< That gave it to the driver.
    std::uint32_t batch = none;
    std::optional<Interval> execution;
  };

  struct LaunchedBatch {
    std::uint32_t first_operation = 0;
    std::uint32_t operations = 0;
    std::vector<Batch::Edge> edges;  ///< Sorted by where they lead.
  };

  struct Call {
    DriverCall kind{};
    std::uint32_t thread = 0;
    Interval time;
  };

  /// An unlock, a set or a send of the program's own.
  struct Signal {
    std::uint32_t thread = none;
    std::uint32_t host_task = none;  ///< That the thread was running.
    Nanoseconds time_ns = 0;
  };

  /// A wait that returned.
  struct Blocking {
    Wait::Kind kind{};
    std::uint32_t thread = 0;
    std::uint32_t object = none;  ///< The command or queue; for a buffer, its user that ended last.
    std::uint32_t place = 0;
    std::uint32_t commands_before = 0;
    Interval time;
    Signal waker{};  ///< The last during a wait for the program's own synchronisation.
  };

  bool simulated = false;
  std::uint32_t physical_devices = 1;
  Nanoseconds clock_error_ns = 0;  ///< How much too early a device's times may be, drift apart.
  std::optional<Interval> played;  ///< For whoever knows which part was not set-up.
  std::vector<std::string> texts{""};
  std::vector<std::string> threads;  ///< Their names.
  std::vector<std::string> queues;
  std::vector<DeviceId> streams;
  std::vector<Command> commands;
  std::vector<Operation> operations;
  std::vector<LaunchedBatch> batches;
  std::vector<Call> calls;
  std::vector<Blocking> waits;

  /// Such as "kernel spread (md.yaml:31)".
  std::string describe(std::uint32_t command) const;
};

/// For each wait, the command that ended last of those that it needed, or none. One that never ended counts
/// as last.
std::vector<std::uint32_t> last_needed_by_waits(const Timeline& timeline);

/// The command that ended last of those that this one follows directly, or none.
std::uint32_t last_followed_by(const Timeline& timeline, std::uint32_t command);

/// The first command that began before one that it must follow had ended, or wait that returned too early.
/// Within a batch on a real device, the batch's edges stand in for times.
std::optional<std::string> find_misorder(const Timeline& timeline);

}  // namespace dagwright::rules
