#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "../write/naming.hpp"
#include "../write/step_writer.hpp"
#include "recorded_storage.hpp"
#include "thread_lives.hpp"

namespace dagwright::scenarios::recording {

/// A step whose events are still commands' ids.
struct RecordedStep {
  writing::Shape::Kind kind{};
  std::string keys;  ///< If the step has a `subject`, they end where its name belongs.
  std::uint32_t place = 0;
  Nanoseconds work_ns = 0;
  CommandId subject = CommandId::none;
  CommandId command = CommandId::none;  ///< That the step submits or receives.
  std::vector<CommandId> after{};
  std::vector<RecordedStep> then{};  ///< What other threads turned out to need just after it.
};

/// Turns a journal's entries into steps.
class RecordedProgram {
 public:
  RecordedProgram(const std::string& journal_path, const formats::Place& program);

  const std::string& text(std::uint32_t number) const { return texts_.at(number); }
  Nanoseconds time_ns(CommandId command) const { return commands_.at(command).time_ns.value_or(0); }
  /// All of the file between its params and its threads.
  std::string declarations() const;
  std::vector<std::string> unseen() const;

  bool is_empty() const { return commands_.empty(); }
  /// As a run counts them: without host accessors.
  std::size_t commands() const { return commands_.size() - host_accessors_; }
  bool hung() const { return hung_; }
  const std::map<std::uint32_t, std::vector<RecordedStep>>& threads() const { return threads_; }

 private:
  struct Position {
    std::uint32_t thread;
    std::size_t step;
  };
  struct Command {
    Position position;
    bool needs_time;
    std::optional<Nanoseconds> time_ns{};
    std::vector<std::uint32_t> sent_to{};
  };
  struct Kernel {
    std::string name;
    std::uint32_t label;
    double share;
  };

  void take(const journal::Opened& opened) { opened_ = opened; }
  void take(const journal::Text& /*text*/) {}
  void take(const journal::QueueMade& queue) { queues_[queue.queue].first = queue.options; }
  void take(const journal::BufferMade& buffer) { storage_.add(buffer); }
  void take(const journal::Allocated& memory) { storage_.add(memory); }
  void take(const journal::Freed& memory);
  void take(const journal::Uses& use) { uses_.push_back(use); }
  void take(const journal::Follows& earlier) { follows_.push_back(earlier.command); }
  void take(const journal::Submitted& command);
  void take(const journal::Timed& timed);
  void take(const journal::Released& released);
  void take(const journal::Waited& wait);
  void take(const journal::Queried& query) { add_about("query: ", query.command, 0); }
  void take(const journal::Flushed& flush);
  void take(const journal::WithinTask& entry);
  void take(const journal::Started& started);
  void take(const journal::Joining& joining);
  void take(const journal::Joined& joined);
  void take(const journal::Exited& /*exited*/) {}
  void take(const journal::Hung& /*hung*/) { hung_ = true; }
  void take(const journal::Full& /*full*/) { is_full_ = true; }

  void add_to(std::uint32_t thread, RecordedStep step);
  void add(RecordedStep step) { add_to(thread_, std::move(step)); }
  /// Of the start or join that is being taken.
  bool orders_steps() { return links_taken_ < lives_.orders.size() && lives_.orders[links_taken_++]; }
  /// Makes `waiter` wait for a signal from `signaller`, and returns the step that gives it. Channels serve,
  /// rather than flags, since they can be used again and so fold into loops.
  RecordedStep await_signal(std::string_view name, std::uint32_t signaller, std::uint32_t waiter);
  /// The thread has no more steps, so whoever joins it may go on.
  void end_thread(std::uint32_t thread);
  void add_about(const std::string& keys, CommandId subject, std::uint32_t place);
  /// Lets the current thread name the command's event. False if it is no command of the scenario's.
  bool bring(CommandId command);
  std::string use(RecordedStorage::Index whole, ByteRange range);
  std::string queue_name(QueueId queue);
  std::string kernel_name(std::uint32_t label, double share);
  std::string access_keys();
  /// Nothing if a step of that kind cannot say all that the command accesses.
  std::optional<std::string> transfer_keys(const journal::Submitted& command);
  void destroy(RecordedStorage::Index buffer, std::uint32_t place);

  std::vector<std::string> texts_{""};
  journal::Opened opened_{1, false, false};
  RecordedStorage storage_;
  std::map<QueueId, std::pair<QueueOptions, std::string>> queues_;  ///< A queue has a name once it is used.
  std::size_t queues_named_ = 0;
  std::map<std::pair<std::uint32_t, double>, Kernel> kernels_;
  writing::Stems kernel_stems_;
  std::unordered_map<CommandId, Command> commands_;
  std::map<std::uint32_t, std::vector<RecordedStep>> threads_;
  std::map<std::uint32_t, Nanoseconds> unwritten_work_ns_;
  /// By storage and thread.
  std::map<RecordedStorage::Index, std::map<std::uint32_t, std::size_t>> last_uses_;
  std::map<CommandId, std::string> held_;            ///< The buffer of each accessor.
  std::map<std::uint32_t, std::size_t> open_tasks_;  ///< By thread, the number of the flags of its host task.
  ThreadLives lives_;
  std::size_t links_taken_ = 0;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> channels_;  ///< By signaller and waiter.
  std::map<std::uint32_t, std::uint32_t> joined_;     ///< By the thread that waits for it.
  std::map<std::uint32_t, RecordedStep> last_steps_;  ///< Of the threads that are waited for.
  std::size_t handovers_ = 0;
  bool accessor_changed_thread_ = false;
  bool hung_ = false;
  std::size_t host_accessors_ = 0;
  bool is_full_ = false;

  // Of the entry that is being taken.
  std::uint32_t thread_ = 0;
  std::vector<journal::Uses> uses_;
  std::vector<CommandId> follows_;
};

}  // namespace dagwright::scenarios::recording
