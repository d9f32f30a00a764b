#include "step_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "own_kernels.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;
using formats::quoted;

constexpr std::uint32_t max_steps = 2'000'000;

void count_steps(const Node& list, std::uint32_t& count) {
  for (const Node* const step : list.items()) {
    if (++count > max_steps)
      fail(step->place(), fmt::format("the file has more than the limit of {} steps; use repeat", max_steps));
    if (const Node* const body = step->find("do")) count_steps(*body, count);
  }
}

}  // namespace

void require_few_steps(const Node& threads) {
  std::uint32_t count = 0;
  for (const Node::Entry& thread : threads.entries("threads")) count_steps(*thread.value, count);
}

ThreadScript StepReader::read_thread(const std::string& name, const Node& steps) {
  events_.clear();
  ThreadScript script{name, read_steps(steps, StepSetting::thread),
                      static_cast<std::uint32_t>(events_.size())};
  const auto unbound = std::ranges::find_if(events_, [](const auto& event) { return !event.second.bound; });
  if (unbound == events_.end()) return script;
  std::vector<std::string> known = declarations_.names.names({NameKind::queue});
  for (const auto& [event, use] : events_) {
    if (use.bound) known.push_back(event);
  }
  fail(unbound->second.first_use, fmt::format("thread {} never binds this with event or receive: {}", name,
                                              formats::unknown("event or queue", unbound->first, known)));
}

std::vector<Step> StepReader::read_steps(const Node& list, StepSetting setting) {
  std::vector<Step> steps;
  for (const Node* const node : list.items()) {
    if (!steps.empty() && steps.back().kind == StepKind::throw_error) {
      fail(node->place(), "nothing can follow throw in a host task");
    }
    steps.push_back(read_step(*node, setting));
  }
  return steps;
}

Step StepReader::read_step(const Node& node, StepSetting setting) {
  const RecognisedStep recognised = recognise_step(node, setting);
  Step step;
  step.kind = recognised.kind;
  step.number = ++steps_read_;
  step.place = node.place();
  read_options(step, node);
  read_subject(step, node, recognised.value);
  return step;
}

void StepReader::read_options(Step& step, const Node& node) {
  const std::vector<std::string> modes = mode_names();
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    const Node* const list = node.find(modes[mode]);
    if (list == nullptr) continue;
    for (const Node* const item : list->items())
      step.accesses.push_back({storage(*item, true), mode_at(mode)});
  }
  for (const Node::Entry& entry : node.entries("a step")) {
    const std::string& key = entry.name();
    const Node& value = *entry.value;
    if (key == "when") step.when = formats::parse_number(value.text(key), value.place(), scope_);
    if (key == "bytes") step.amount = formats::parse_number(value.text(key), value.place(), scope_);
    if (key == "time") step.amount = formats::parse_time(value.text(key), value.place(), scope_);
    if (key == "mode") step.mode = mode_at(value.one_of(key, modes));
    if (key == "queue") step.queue = queue(value);
    if (key == "event") step.event = event(value, true);
    if (key != "after") continue;
    for (const Node* const item : value.items()) step.after.push_back(event(*item, false, true));
  }
}

void StepReader::read_subject(Step& step, const Node& node, const Node& value) {
  switch (step.kind) {
    case StepKind::kernel:
      step.subject = kernel(value);
      if (const auto list = declarations_.kernel_parameters.find(step.subject->base);
          list != declarations_.kernel_parameters.end())
        read_parameters(*list->second, declarations_, node, step);
      break;
    case StepKind::host_task:
      step.text = value.text("the host task's label");
      if (const Node* const body = node.find("do")) step.body = read_steps(*body, StepSetting::host_task);
      break;
    case StepKind::copy:
      step.subject = copy_end(value);
      step.other = copy_end(node.require("to", "a copy"));
      if (!step.subject && !step.other) fail(step.place, "a copy from host to host moves nothing");
      break;
    case StepKind::fill:
      step.subject = storage(value);
      break;
    case StepKind::barrier:
      if (const Node* const other = node.find("queue");
          other != nullptr && other->text("queue") != value.text("barrier")) {
        fail(other->place(), "the barrier already names another queue");
      }
      [[fallthrough]];
    case StepKind::flush:
      step.queue = queue(value);
      break;
    case StepKind::acquire:
    case StepKind::release:
    case StepKind::destroy:
      step.subject = declarations_.names.refer(value, {NameKind::buffer}, scope_);
      break;
    case StepKind::free:
      step.subject = declarations_.names.refer(value, {NameKind::memory}, scope_);
      break;
    case StepKind::wait_event:
    case StepKind::wait_queue:
      if (declarations_.names.find(Spelling::of(value.text("wait")).name) != nullptr) {
        step.kind = StepKind::wait_queue;
        step.queue = queue(value);
        break;
      }
      [[fallthrough]];
    case StepKind::query:
    case StepKind::poll:
      step.subject = event(value, false);
      break;
    case StepKind::lock:
    case StepKind::unlock:
      step.subject = shared_name(value, "mutex");
      break;
    case StepKind::set:
    case StepKind::await:
      step.subject = shared_name(value, "flag");
      break;
    case StepKind::send:
    case StepKind::receive:
      step.subject =
          event(value, step.kind == StepKind::receive || value.text("an event's name") == no_event_name);
      step.other = shared_name(node.require("via", "passing an event"), "channel");
      break;
    case StepKind::work:
      step.amount = formats::parse_time(value.text("work"), value.place(), scope_);
      break;
    case StepKind::repeat:
      read_loop(step, node, value);
      break;
    case StepKind::throw_error:
      step.text = value.text("throw");
      break;
  }
}

void StepReader::read_loop(Step& step, const Node& node, const Node& rounds) {
  step.amount = formats::parse_number(rounds.text("repeat"), rounds.place(), scope_);
  std::string index;
  if (const Node* const named = node.find("index")) {
    index = named->text("index");
    if (!formats::is_identifier(index))
      fail(named->place(), quoted(index) + " cannot be an index's name: use letters, digits and '_'");
    if (scope_.params.contains(index) || std::ranges::contains(scope_.indexes, index)) {
      fail(named->place(), quoted(index) + " already names a param or the index of an outer loop");
    }
  }
  scope_.indexes.push_back(index);
  step.body = read_steps(node.require("do", "repeat"), StepSetting::thread);
  scope_.indexes.pop_back();
}

Reference StepReader::kernel(const Node& node) {
  const std::string& text = node.text("the kernel's name");
  if (declarations_.kernels.find(text) == nullptr) {
    const Spelling spelling = Spelling::of(text);
    if (!spelling.index) {
      declarations_.kernels.declare(
          text, node.place(),
          declarations_.family(node, NameKind::kernel, scenario_.kernels.size(), max_kernels));
      scenario_.kernels.emplace_back().name = text;
    } else if (declarations_.kernels.find(spelling.name) == nullptr) {
      fail(node.place(),
           fmt::format("to take an index, {} must be listed under kernels with a count", spelling.name));
    }
  }
  return declarations_.kernels.refer(node, {NameKind::kernel}, scope_);
}

Reference StepReader::storage(const Node& node, bool may_be_range) const {
  return declarations_.names.refer(node, {NameKind::buffer, NameKind::memory}, scope_, may_be_range);
}

std::optional<Reference> StepReader::copy_end(const Node& node) const {
  return node.text("an end of the copy") == "host" ? std::nullopt : std::optional(storage(node));
}

Reference StepReader::queue(const Node& node) const {
  return declarations_.names.refer(node, {NameKind::queue}, scope_);
}

Reference StepReader::event(const Node& node, bool binds, bool may_be_range) {
  const Spelling spelling = Spelling::of(node.text("an event's name"));
  if (const Family* const family = declarations_.names.find(spelling.name)) {
    fail(node.place(), fmt::format("{} is declared as {}, but this takes an event", quoted(spelling.name),
                                   word_for(family->kind)));
  }
  if (!formats::is_name(spelling.name))
    fail(node.place(),
         quoted(spelling.name) + " cannot be an event's name: use letters, digits, '_', '-' and '.'");
  const bool indexed = spelling.index.has_value();
  EventName& name = events_
                        .try_emplace(spelling.name, EventName{static_cast<std::uint32_t>(events_.size()),
                                                              indexed, false, node.place()})
                        .first->second;
  if (name.indexed != indexed) {
    fail(node.place(), fmt::format("event {} has {} index on line {}, and must be used alike everywhere",
                                   spelling.name, name.indexed ? "an" : "no", name.first_use.line));
  }
  name.bound |= binds;
  Reference reference{spelling.name, name.number, 0, {}, {}};
  read_index(reference, spelling, node.place(), scope_, may_be_range);
  return reference;
}

Reference StepReader::shared_name(const Node& node, std::string_view what) {
  const Spelling spelling = Spelling::of(node.text(fmt::format("the {}'s name", what)));
  const std::string key = spelling.name + (spelling.index ? "(" : " ");
  const std::uint32_t number = shared_names_.try_emplace(key, shared_names_.size()).first->second;
  Reference reference{spelling.name, number, 0, {}, {}};
  read_index(reference, spelling, node.place(), scope_, false);
  return reference;
}

}  // namespace dagwright::scenarios
