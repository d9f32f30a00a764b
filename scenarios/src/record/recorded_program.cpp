#include "recorded_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "../format/step_syntax.hpp"
#include "dagwright/formats/yaml.hpp"

namespace dagwright::scenarios::recording {
namespace {

using Kind = writing::Shape::Kind;
using rules::CommandKind;

std::string word_for(AccessMode mode) { return mode_names().at(index_of(mode) - 1); }

}  // namespace

RecordedProgram::RecordedProgram(const std::string& journal_path, const formats::Place& program)
    : lives_(read_thread_lives(journal_path, program)) {
  read_journal(journal_path, program, texts_, [&](const journal::Header& header, const journal::Part& part) {
    thread_ = header.thread;
    unwritten_work_ns_[thread_] += header.work_ns;
    std::visit([&](const auto& fields) { take(fields); }, part);
  });
  // A scenario's thread must release what it took, even if it never gets that far.
  while (!held_.empty()) {
    thread_ = commands_.at(held_.rbegin()->first).position.thread;
    take(journal::Released{held_.rbegin()->first});
  }
  while (!open_tasks_.empty()) {
    thread_ = open_tasks_.begin()->first;
    take(journal::WithinTask{CommandId::none});
  }
  while (!last_steps_.empty()) end_thread(last_steps_.begin()->first);
}

void RecordedProgram::add_to(std::uint32_t thread, RecordedStep step) {
  step.work_ns = std::exchange(unwritten_work_ns_[thread], 0);
  threads_[thread].push_back(std::move(step));
}

void RecordedProgram::add_about(const std::string& keys, CommandId subject, std::uint32_t place) {
  if (bring(subject)) add({.keys = keys, .place = place, .subject = subject});
}

bool RecordedProgram::bring(CommandId id) {
  const auto found = commands_.find(id);
  if (found == commands_.end()) return false;
  Command& command = found->second;
  const auto [owner, step] = command.position;
  if (owner == thread_ || std::ranges::contains(command.sent_to, thread_)) return true;
  command.sent_to.push_back(thread_);
  const std::string channel = fmt::format("via: handover({})", handovers_++);
  threads_[owner][step].then.push_back({.keys = channel + ", send: ", .subject = id});
  add({.keys = channel + ", receive: ", .subject = id, .command = id});
  return true;
}

std::string RecordedProgram::use(RecordedStorage::Index whole, ByteRange range) {
  last_uses_[whole][thread_] = threads_[thread_].size();
  return storage_.name(whole, range);
}

std::string RecordedProgram::queue_name(QueueId queue) {
  std::string& name = queues_.at(queue).second;
  if (name.empty()) name = ++queues_named_ == 1 ? "q" : fmt::format("q{}", queues_named_);
  return name;
}

std::string RecordedProgram::kernel_name(std::uint32_t label, double share) {
  Kernel& kernel = kernels_.try_emplace({label, share}, Kernel{"", label, share}).first->second;
  if (kernel.name.empty()) kernel.name = kernel_stems_.take(writing::short_name(text(label)));
  return kernel.name;
}

std::string RecordedProgram::access_keys() {
  std::map<std::string, std::size_t> modes;
  for (const journal::Uses& one : uses_)
    modes[use(storage_.buffer(one.buffer), one.range)] |= index_of(one.mode);
  std::string keys;
  for (const AccessMode mode : {AccessMode::read, AccessMode::write, AccessMode::read_write}) {
    std::vector<std::string> names;
    for (const auto& [name, its_mode] : modes) {
      if (its_mode == index_of(mode)) names.push_back(name);
    }
    if (!names.empty()) keys += fmt::format(", {}: [{}]", word_for(mode), fmt::join(names, ", "));
  }
  return keys;
}

std::optional<std::string> RecordedProgram::transfer_keys(const journal::Submitted& command) {
  // An end takes in all that the command accesses of its buffer.
  std::optional<journal::Uses> source;
  std::optional<journal::Uses> target;
  for (const journal::Uses& one : uses_) {
    if (one.is_source) source = one;
    if (one.is_target) target = one;
  }
  for (const journal::Uses& one : uses_) {
    const bool in_source = source && source->buffer == one.buffer;
    if (in_source == (target && target->buffer == one.buffer) || (in_source && writes(one.mode)))
      return std::nullopt;
    ByteRange& range = (in_source ? source : target)->range;
    range = {std::min(range.begin, one.range.begin), std::max(range.end, one.range.end)};
  }
  const auto end = [&](const std::optional<journal::Uses>& in_buffer, std::uintptr_t address) {
    const auto [whole, range] = in_buffer ? std::pair(storage_.buffer(in_buffer->buffer), in_buffer->range)
                                          : storage_.locate(address, command.bytes);
    return use(whole, range);
  };
  const std::string verb =
      command.kind == CommandKind::fill ? "fill" : "copy: " + end(source, command.source) + ", to";
  return fmt::format("{}: {}, bytes: {}", verb, end(target, command.target), command.bytes);
}

void RecordedProgram::take(const journal::Submitted& command) {
  RecordedStep step{.place = command.place, .command = command.command};
  std::erase_if(follows_, [&](CommandId earlier) { return !bring(earlier); });
  step.after = std::exchange(follows_, {});
  const bool is_transfer = command.kind == CommandKind::copy || command.kind == CommandKind::fill;
  if (command.kind == CommandKind::host_accessor) {
    ++host_accessors_;
    const journal::Uses& held = uses_.at(0);
    const std::string& name = held_[command.command] = use(storage_.buffer(held.buffer), held.range);
    step.keys = fmt::format("acquire: {}, mode: {}", name, word_for(held.mode));
  } else if (command.kind == CommandKind::barrier) {
    step.keys = "barrier: " + queue_name(command.queue);
  } else {
    if (const std::optional<std::string> keys = is_transfer ? transfer_keys(command) : std::nullopt) {
      step.keys = *keys;
    } else if (command.kind == CommandKind::host_task) {
      step.kind = Kind::host_task;
      step.keys = "host_task: " + (command.label != 0 ? writing::short_name(text(command.label)) : "task") +
                  access_keys();
    } else {
      step.kind = Kind::kernel;
      step.keys = "kernel: " + kernel_name(command.label, command.share) + access_keys();
    }
    if (const std::string queue = queue_name(command.queue); queue != "q") step.keys += ", queue: " + queue;
  }
  commands_[command.command] = {{thread_, threads_[thread_].size()}, step.kind != Kind::untimed};
  add(std::move(step));
  uses_.clear();
}

void RecordedProgram::take(const journal::Timed& timed) {
  if (const auto found = commands_.find(timed.command); found != commands_.end())
    found->second.time_ns = timed.time_ns;
}

void RecordedProgram::take(const journal::Released& released) {
  const auto [owner, acquired_at] = commands_.at(released.accessor).position;
  RecordedStep release{.keys = "release: " + held_.extract(released.accessor).mapped()};
  if (owner == thread_) return add(std::move(release));
  // Its owner's latest step may be a wait that only this release ends.
  accessor_changed_thread_ = true;
  std::vector<RecordedStep>& steps = threads_[owner];
  steps[std::max(acquired_at + 2, steps.size()) - 2].then.push_back(std::move(release));
}

// A scenario's host task cannot call the runtime, so it has a thread do that while it waits.
void RecordedProgram::take(const journal::WithinTask& entry) {
  if (entry.task == CommandId::none)
    return add({.keys = fmt::format("set: task_ends({})", open_tasks_.extract(thread_).mapped())});
  const std::size_t number = open_tasks_[thread_] = handovers_++;
  unwritten_work_ns_[thread_] = 0;
  const auto [submitter, step] = commands_.at(entry.task).position;
  threads_[submitter][step].keys +=
      fmt::format(", do: [{{set: task_begins({0})}}, {{await: task_ends({0})}}]", number);
  add({.keys = fmt::format("await: task_begins({})", number)});
}

RecordedStep RecordedProgram::await_signal(std::string_view name, std::uint32_t signaller,
                                           std::uint32_t waiter) {
  const std::size_t channel = channels_.try_emplace({signaller, waiter}, channels_.size()).first->second;
  add_to(waiter, {.keys = fmt::format("receive: {}, via: {}({})", no_event_name, name, channel)});
  return {.keys = fmt::format("send: {}, via: {}({})", no_event_name, name, channel)};
}

void RecordedProgram::end_thread(std::uint32_t thread) {
  if (auto last = last_steps_.extract(thread)) add_to(thread, std::move(last.mapped()));
}

void RecordedProgram::take(const journal::Started& started) {
  end_thread(started.thread);
  unwritten_work_ns_[started.thread] = 0;
  if (orders_steps()) add(await_signal("start", thread_, started.thread));
}

void RecordedProgram::take(const journal::Joining& joining) {
  if (!orders_steps()) return;
  joined_[thread_] = joining.thread;
  last_steps_[joining.thread] = await_signal("join", joining.thread, thread_);
}

void RecordedProgram::take(const journal::Joined& /*joined*/) {
  const auto join = joined_.extract(thread_);
  if (!join) return;
  end_thread(join.mapped());
  // The wait has a step, so it was no work.
  unwritten_work_ns_[thread_] = 0;
}

void RecordedProgram::take(const journal::Waited& wait) {
  if (wait.kind == Wait::Kind::queue) {
    add({.keys = "wait: " + queue_name(static_cast<QueueId>(wait.object)), .place = wait.place});
  } else if (wait.kind == Wait::Kind::buffer) {
    destroy(storage_.buffer(static_cast<BufferId>(wait.object)), wait.place);
  } else {
    add_about(wait.kind == Wait::Kind::poll ? "poll: " : "wait: ", CommandId{wait.object}, wait.place);
  }
}

void RecordedProgram::take(const journal::Flushed& flush) {
  add({.keys = "flush: " + queue_name(flush.queue)});
}

void RecordedProgram::destroy(RecordedStorage::Index buffer, std::uint32_t place) {
  if (!storage_.is_named(buffer)) return;
  // The program must have seen to it that its other threads had done with the buffer.
  for (const auto& [user, step] : last_uses_[buffer]) {
    if (user == thread_) continue;
    const std::string flag = fmt::format("done({})", handovers_++);
    threads_[user][step].then.push_back({.keys = "set: " + flag});
    add({.keys = "await: " + flag});
  }
  add({.keys = "destroy: " + storage_.name(buffer), .place = place});
}

void RecordedProgram::take(const journal::Freed& memory) {
  const std::optional<RecordedStorage::Index> freed = storage_.free(memory.address);
  // How the program learnt that another thread's copies were complete is unseen, so the step would be a race.
  if (freed && last_uses_[*freed].size() == 1 && last_uses_[*freed].contains(thread_))
    add({.keys = "free: " + storage_.name(*freed)});
}

std::string RecordedProgram::declarations() const {
  std::string text;
  if (opened_.devices > 1)
    text += fmt::format("devices: {}\nshared_context: {}\n", opened_.devices, opened_.shared_context);
  std::map<std::string, QueueOptions> queues;
  for (const auto& [id, queue] : queues_) {
    if (!queue.second.empty()) queues[queue.second] = queue.first;
  }
  if (!queues.empty()) text += "queues:\n";
  for (const auto& [name, options] : queues) {
    text += fmt::format("  {}: {{in_order: {}, device: {}, priority: {}}}\n", name, options.in_order,
                        index_of(options.device),
                        std::array{"low", "normal", "high"}.at(index_of(options.priority)));
  }
  text += storage_.text();
  if (!kernels_.empty()) text += "kernels:\n";
  for (const auto& [key, kernel] : kernels_) {
    text += fmt::format("  {}: {{description: {}{}}}\n", kernel.name,
                        formats::yaml_quoted(this->text(kernel.label)),
                        kernel.share > 0 ? fmt::format(", share: {:.6f}", kernel.share) : "");
  }
  return text;
}

std::vector<std::string> RecordedProgram::unseen() const {
  std::vector<std::string> notes{"The program's own locks, condition variables and atomics are not seen."};
  const auto note = [&](bool holds, std::string sentence) {
    if (holds) notes.push_back(std::move(sentence));
  };
  const auto untimed = std::count_if(commands_.begin(), commands_.end(), [](const auto& command) {
    return command.second.needs_time && !command.second.time_ns;
  });
  note(lives_.unplaced > 1, "The start of some threads was not seen, so they begin at once.");
  note(storage_.has_allocations(),
       "What kernels and host tasks do with USM is not seen, so their races are not checked.");
  note(accessor_changed_thread_,
       "A host accessor was released by another thread; here its own thread releases it.");
  note(untimed != 0, fmt::format("Commands that never ended take no time here: {}.", untimed));
  note(opened_.simulated, "The program ran in the simulator, so its times are virtual.");
  note(is_full_, "The program made too many calls; only its beginning is here.");
  return notes;
}

}  // namespace dagwright::scenarios::recording
