#include "keys.hpp"

#include <array>

namespace dagwright::scenarios {
namespace {

constexpr Key count{"count", "number", "Declares this many, named NAME(0) and so on"};

/// Buffers have all but the last.
constexpr auto storage_keys = std::to_array<Key>({
    {"size", "number", "In bytes, such as 4 KiB"},
    count,
    {"within", "text", "The buffer or memory of which this is a range"},
    {"offset", "number", "Where that range begins"},
    {"place", "place", "A device's number, pinned or pageable; device 0 by default"},
});

std::vector<StepSyntax> all_syntaxes() {
  const Key queue{"queue", "text", "The queue to submit to; the first by default"};
  const Key after{"after", "names", "Events that must be complete first"};
  const Key event{"event", "text", "Binds this name to the command's event"};
  const Key read{"read", "names", "Buffers and memory that it reads"};
  const Key write{"write", "names", "Buffers and memory that it overwrites without reading"};
  const Key read_write{"read_write", "names", "Buffers and memory that it reads and writes"};
  const Key time{"time", "time", "How long it takes"};
  const Key bytes{"bytes", "number", "How many bytes; by default all that fit"};
  const Key via{"via", "text", "The channel, an unbounded FIFO that needs no declaration"};
  using K = StepKind;
  std::vector<StepSyntax> syntaxes{
      {K::kernel,
       {"kernel", "text", "Submit this kernel"},
       {queue, after, event, read, write, read_write, time}},
      {K::host_task,
       {"host_task", "text", "Submit a host task with this label"},
       {queue, after, event, read, write, read_write, time, {"do", "host_task_steps", "What the task does"}}},
      {K::copy,
       {"copy", "text", "Submit a copy from this buffer or memory, or from host"},
       {queue, after, event, {"to", "text", "A buffer, memory, or host"}, bytes}},
      {K::fill, {"fill", "text", "Submit a fill of this buffer or memory"}, {queue, after, event, bytes}},
      {K::barrier,
       {"barrier", "text", "Submit an empty command that this queue's later ones wait for"},
       {queue, after, event}},
      {K::acquire,
       {"acquire", "text", "Take a host accessor on this buffer, blocking"},
       {{"mode", "mode", "The accessor's mode; read_write by default"}}},
      {K::release, {"release", "text", "Drop this thread's newest accessor on this buffer"}, {}},
      {K::wait_event, {"wait", "text", "Block until this event or queue is complete"}, {}},
      {K::query, {"query", "text", "Ask for this event's status once"}, {}},
      {K::poll, {"poll", "text", "Ask for this event's status until it is complete"}, {}},
      {K::flush, {"flush", "text", "Make this queue's commands start"}, {}},
      {K::destroy, {"destroy", "text", "Destroy this buffer, blocking for its users"}, {}},
      {K::free, {"free", "text", "Free this memory"}, {}},
      {K::lock, {"lock", "text", "Lock this mutex, which needs no declaration"}, {}},
      {K::unlock, {"unlock", "text", "Unlock this mutex"}, {}},
      {K::set, {"set", "text", "Set this flag, which needs no declaration"}, {}},
      {K::await, {"await", "text", "Block until this flag is set"}, {}},
      {K::send, {"send", "text", "Pass this event to another thread"}, {via}},
      {K::receive, {"receive", "text", "Block for an event, and bind this name to it"}, {via}},
      {K::work, {"work", "time", "Keep the thread busy for this long"}, {read, write, read_write}},
      {K::repeat,
       {"repeat", "number", "Loop this many times"},
       {{"index", "text", "A name for the round's number, from 0"},
        {"do", "steps", "The steps of one round"}}},
      {K::throw_error, {"throw", "text", "End the host task with an exception of this text"}, {}},
  };
  for (StepSyntax& syntax : syntaxes)
    syntax.options.insert(syntax.options.begin(), {"when", "number", "The step is skipped where this is 0"});
  return syntaxes;
}

}  // namespace

std::vector<std::string> names_of(std::span<const Key> keys) {
  std::vector<std::string> names;
  names.reserve(keys.size() + 1);
  for (const Key& key : keys) names.emplace_back(key.name);
  return names;
}

std::span<const Key> scenario_keys() {
  static constexpr auto keys = std::to_array<Key>({
      {"format", "format", "The version of the file format"},
      {"description", "note", "What the scenario shows"},
      {"params", "params", "Numbers and times by name, which --set can change"},
      {"devices", "number", "How many devices there are; 1 by default"},
      {"shared_context", "flag", "Whether the devices share one context; false by default"},
      {"queues", "queues", "Queues by name; by default one out-of-order queue, q"},
      {"buffers", "buffers", "Tracked storage by name: the runtime orders conflicting accesses"},
      {"memory", "memory", "Untracked storage (USM) by name: accesses order nothing"},
      {"kernels", "kernels", "Kernels by name. One that is not listed takes no time"},
      {"threads", "threads", "Each thread's steps, by its name"},
  });
  return keys;
}

std::span<const Key> queue_keys() {
  static constexpr auto keys = std::to_array<Key>({
      {"in_order", "flag", "Whether each command follows the one before; false by default"},
      {"device", "number", "The number of its device, from 0"},
      {"priority", "priority", "Of its streams; normal by default"},
      count,
  });
  return keys;
}

std::span<const Key> buffer_keys() { return memory_keys().first(storage_keys.size() - 1); }
std::span<const Key> memory_keys() { return storage_keys; }

std::span<const Key> kernel_keys() {
  static constexpr auto keys = std::to_array<Key>({
      {"time", "time", "How long each of its blocks spins"},
      {"share", "share", "The part of the device that its grid takes; by default it is one block"},
      {"args", "number", "How many extra 8-byte arguments it gets"},
      {"eliminated", "numbers", "The indexes of the extra arguments that its compiler drops"},
      {"compile", "time", "Its compile time in a simulated --cold run"},
      count,
      {"description", "note", "Any text"},
      {"source", "names",
       "Your own kernel: a file beside the scenario or the text itself, or one for each language"},
      {"entry", "text", "The function in the source; by default the kernel's name"},
      {"grid", "extent", "Blocks in one to three dimensions; 1 by default"},
      {"block", "extent", "Threads of a block in one to three dimensions; 32 by default"},
      {"params", "kernel_params", "The source's arguments: buffers, memory and numbers"},
  });
  return keys;
}

bool StepSyntax::is_legal_in(StepSetting setting) const {
  if (setting == StepSetting::thread) return kind != StepKind::throw_error;
  return (kind >= StepKind::lock && kind <= StepKind::await) || kind == StepKind::work ||
         kind == StepKind::throw_error;
}

std::span<const StepSyntax> step_syntaxes() {
  static const std::vector<StepSyntax> syntaxes = all_syntaxes();
  return syntaxes;
}

}  // namespace dagwright::scenarios
