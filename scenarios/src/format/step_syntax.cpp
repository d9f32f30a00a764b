#include "step_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;

bool is_any_option(std::string_view key) {
  return std::any_of(step_syntaxes().begin(), step_syntaxes().end(), [&](const StepSyntax& syntax) {
    return std::ranges::any_of(syntax.options, [&](const Key& option) { return option.name == key; });
  });
}

[[noreturn]] void refuse_without_keyword(const Node& node) {
  std::vector<std::string> keywords;
  for (const StepSyntax& syntax : step_syntaxes()) keywords.emplace_back(syntax.keyword.name);
  for (const Node::Entry& entry : node.entries("a step")) {
    if (!is_any_option(entry.name()))
      fail(entry.key->place(), formats::unknown("step", entry.name(), keywords));
  }
  fail(node.place(),
       fmt::format("this step does not say what it does; it needs one of: {}", fmt::join(keywords, ", ")));
}

}  // namespace

RecognisedStep recognise_step(const Node& node, StepSetting setting) {
  const std::span<const StepSyntax> syntaxes = step_syntaxes();
  const StepSyntax* found = nullptr;
  const Node* value = nullptr;
  for (const Node::Entry& entry : node.entries("a step")) {
    const auto syntax = std::ranges::find_if(
        syntaxes, [&](const StepSyntax& candidate) { return candidate.keyword.name == entry.name(); });
    if (syntax == syntaxes.end()) continue;
    if (found != nullptr) {
      fail(entry.key->place(), fmt::format("one step cannot be both {} and {}; begin each with '-'",
                                           found->keyword.name, syntax->keyword.name));
    }
    found = &*syntax;
    value = entry.value;
  }
  if (found == nullptr) refuse_without_keyword(node);

  if (setting == StepSetting::host_task && !found->is_legal_in(setting)) {
    fail(node.place(), fmt::format("a host task cannot {}; it can work, lock, unlock, set, await and throw",
                                   found->keyword.name));
  }
  if (setting == StepSetting::thread && !found->is_legal_in(setting)) {
    fail(node.place(), "throw can stand only in a host task's do");
  }
  std::vector<std::string> keys = names_of(found->options);
  keys.emplace(keys.begin(), found->keyword.name);
  node.allow_only(keys, fmt::format("the {} step", found->keyword.name));
  return {found->kind, *value};
}

}  // namespace dagwright::scenarios
