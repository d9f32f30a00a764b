#include "step_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;

struct Syntax {
  std::string_view keyword;
  StepKind kind;
  std::array<std::string_view, 8> options;
  bool in_host_task = false;
};

constexpr auto syntaxes = std::to_array<Syntax>({
    {"kernel", StepKind::kernel, {"queue", "after", "event", "read", "write", "read_write", "time"}},
    {"host_task",
     StepKind::host_task,
     {"queue", "after", "event", "read", "write", "read_write", "time", "do"}},
    {"copy", StepKind::copy, {"queue", "after", "event", "to", "bytes"}},
    {"fill", StepKind::fill, {"queue", "after", "event", "bytes"}},
    {"barrier", StepKind::barrier, {"queue", "after", "event"}},
    {"acquire", StepKind::acquire, {"mode"}},
    {"release", StepKind::release, {}},
    {"wait", StepKind::wait_event, {}},
    {"query", StepKind::query, {}},
    {"poll", StepKind::poll, {}},
    {"flush", StepKind::flush, {}},
    {"destroy", StepKind::destroy, {}},
    {"free", StepKind::free, {}},
    {"lock", StepKind::lock, {}, true},
    {"unlock", StepKind::unlock, {}, true},
    {"set", StepKind::set, {}, true},
    {"await", StepKind::await, {}, true},
    {"send", StepKind::send, {"via"}},
    {"receive", StepKind::receive, {"via"}},
    {"work", StepKind::work, {"read", "write", "read_write"}, true},
    {"repeat", StepKind::repeat, {"index", "do"}},
    {"throw", StepKind::throw_error, {}, true},
});

bool is_any_option(std::string_view key) {
  return key == "when" || std::any_of(syntaxes.begin(), syntaxes.end(), [&](const Syntax& syntax) {
           return std::find(syntax.options.begin(), syntax.options.end(), key) != syntax.options.end();
         });
}

[[noreturn]] void refuse_without_keyword(const Node& node) {
  std::vector<std::string> keywords;
  keywords.reserve(syntaxes.size());
  for (const Syntax& syntax : syntaxes) keywords.emplace_back(syntax.keyword);
  for (const Node::Entry& entry : node.entries("a step")) {
    if (!is_any_option(entry.name()))
      fail(entry.key->place(), formats::unknown("step", entry.name(), keywords));
  }
  fail(node.place(),
       fmt::format("this step does not say what it does; it needs one of: {}", fmt::join(keywords, ", ")));
}

}  // namespace

RecognisedStep recognise_step(const Node& node, StepSetting setting) {
  const Syntax* found = nullptr;
  const Node* value = nullptr;
  for (const Node::Entry& entry : node.entries("a step")) {
    const auto* const syntax = std::find_if(syntaxes.begin(), syntaxes.end(), [&](const Syntax& candidate) {
      return candidate.keyword == entry.name();
    });
    if (syntax == syntaxes.end()) continue;
    if (found != nullptr) {
      fail(entry.key->place(), fmt::format("one step cannot be both {} and {}; begin each with '-'",
                                           found->keyword, syntax->keyword));
    }
    found = syntax;
    value = entry.value;
  }
  if (found == nullptr) refuse_without_keyword(node);

  if (setting == StepSetting::host_task && !found->in_host_task) {
    fail(node.place(), fmt::format("a host task cannot {}; it can work, lock, unlock, set, await and throw",
                                   found->keyword));
  }
  if (setting == StepSetting::thread && found->kind == StepKind::throw_error) {
    fail(node.place(), "throw can stand only in a host task's do");
  }
  std::vector<std::string> keys{std::string(found->keyword), "when"};
  for (const std::string_view option : found->options) {
    if (!option.empty()) keys.emplace_back(option);
  }
  node.allow_only(keys, fmt::format("the {} step", found->keyword));
  return {found->kind, *value};
}

}  // namespace dagwright::scenarios
