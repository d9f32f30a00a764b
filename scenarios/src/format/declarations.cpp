#include "declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "dagwright/seams/driver.hpp"

#include "own_kernels.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;
using formats::quoted;

constexpr std::int64_t max_kernel_arguments = 256;

std::span<const Node::Entry> section(const Node& root, std::string_view name) {
  const Node* const node = root.find(name);
  return node == nullptr ? std::span<const Node::Entry>() : node->entries(name);
}

std::optional<double> parse_decimal(std::string_view text) {
  double value = 0;
  const auto [end, status] =
      std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
  return status == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> fraction_in(std::string_view text) {
  const std::optional<double> decimal = parse_decimal(text);
  return decimal && *decimal > 0 && *decimal < 1 ? decimal : std::nullopt;
}

void read_params(const Node& root, const formats::Overrides& overrides, const ParamOptions& options,
                 Declarations& declarations) {
  const auto option_for = [&](const std::string& name) {
    const auto option = options.find(name);
    return formats::Place::named((option != options.end() ? option->second : "--set") + " " + name);
  };
  std::vector<std::string> known;
  for (const Node::Entry& entry : section(root, "params")) {
    const std::string& name = known.emplace_back(entry.name());
    if (!formats::is_identifier(name)) {
      fail(entry.key->place(), quoted(name) + " cannot be a param's name: use letters, digits and '_'");
    }
    const auto given = overrides.find(name);
    const std::string& text = given != overrides.end() ? given->second : entry.value->text(name);
    const formats::Place place = given != overrides.end() ? option_for(name) : entry.value->place();
    if (fraction_in(entry.value->text(name))) declarations.scope.real_params.insert(name);
    if (const std::optional<double> fraction = fraction_in(text)) {
      declarations.scope.fractions[name] = *fraction;
      continue;
    }
    const formats::Quantity value = formats::parse_quantity(text, place, declarations.scope);
    declarations.scope.params[name] = value;
  }
  for (const auto& given : overrides) {
    if (!std::ranges::contains(known, given.first)) {
      fail(option_for(given.first), formats::unknown("param", given.first, known));
    }
  }
}

void read_queues(const Node& root, Declarations& declarations, Scenario& scenario) {
  for (const Node::Entry& entry : section(root, "queues")) {
    const Node& node = *entry.value;
    node.allow_only(names_of(queue_keys()), "a queue");
    QueueOptions options;
    if (const Node* const in_order = node.find("in_order")) options.in_order = in_order->flag("in_order");
    if (const Node* const device = node.find("device")) {
      options.device =
          static_cast<DeviceId>(declarations.number(*device, "the device", 0, scenario.devices - 1));
    }
    if (const Node* const priority = node.find("priority")) {
      options.priority = static_cast<Priority>(priority->one_of("priority", priority_names()));
    }
    const Family family = declarations.family(node, NameKind::queue, scenario.queues.size(), max_queues);
    declarations.names.declare(entry.name(), entry.key->place(), family);
    for (std::uint32_t index = 0; index < family.count; ++index) {
      scenario.queues.push_back({member_name(entry.name(), family, index), options});
    }
  }
  if (scenario.queues.empty()) {
    declarations.names.declare("q", root.place(), {NameKind::queue});
    scenario.queues.push_back({"q", {}});
  }
}

double read_share(const Node& node, const Declarations& declarations) {
  const std::string& text = node.text("share");
  const formats::Scope& scope = declarations.scope;
  if (const auto fraction = scope.fractions.find(text); fraction != scope.fractions.end())
    return fraction->second;
  const auto whole = scope.params.find(text);
  const std::optional<double> share =
      whole != scope.params.end() ? static_cast<double>(whole->second.value) : parse_decimal(text);
  if (!share || !(*share > 0 && *share <= 1)) {
    fail(node.place(), fmt::format("share must be a decimal above 0 and at most 1, such as 0.25, not {}{}",
                                   quoted(text), text.contains(',') ? "; write a point, not a comma" : ""));
  }
  return *share;
}

ArgumentMask read_arguments(const Node& node, const Declarations& declarations) {
  const Node* const args = node.find("args");
  const std::int64_t count =
      args != nullptr ? declarations.number(*args, "args", 0, max_kernel_arguments) : 0;
  ArgumentMask eliminated(count);
  if (const Node* const list = node.find("eliminated")) {
    for (const Node* const item : list->items()) {
      if (count == 0) fail(item->place(), "eliminated needs args, the number of arguments");
      eliminated[declarations.number(*item, "an eliminated argument", 0, count - 1)] = true;
    }
  }
  return eliminated;
}

void read_kernels(const Node& root, Declarations& declarations, Scenario& scenario) {
  for (const Node::Entry& entry : section(root, "kernels")) {
    const Node& node = *entry.value;
    node.allow_only(names_of(kernel_keys()), "a kernel");
    KernelSpec spec;
    spec.own = read_own_kernel(entry, declarations, scenario);
    if (const Node* const time = node.find("time")) spec.cost.time_ns = declarations.time(*time, "time");
    if (const Node* const share = node.find("share")) spec.cost.share = read_share(*share, declarations);
    if (const Node* const compile = node.find("compile"))
      spec.compile_ns = declarations.time(*compile, "compile");
    spec.extra_arguments = read_arguments(node, declarations);
    const Family family = declarations.family(node, NameKind::kernel, scenario.kernels.size(), max_kernels);
    declarations.kernels.declare(entry.name(), entry.key->place(), family);
    if (spec.own) count_sources(*spec.own, family.count, node.place(), declarations);
    if (const Node* const list = node.find("params")) declarations.kernel_parameters[family.base] = list;
    for (std::uint32_t index = 0; index < family.count; ++index) {
      spec.name = member_name(entry.name(), family, index);
      scenario.kernels.push_back(spec);
    }
  }
}

}  // namespace

std::int64_t Declarations::number(const Node& node, std::string_view what, std::int64_t low,
                                  std::int64_t high) const {
  return formats::parse_number(node.text(what), node.place(), scope).evaluate_within(low, high, what);
}

Nanoseconds Declarations::time(const Node& node, std::string_view what) const {
  return formats::evaluate_time(formats::parse_time(node.text(what), node.place(), scope));
}

Family Declarations::family(const Node& declaration, NameKind kind, std::size_t existing,
                            std::size_t most) const {
  const Node* const count = declaration.find("count");
  const std::int64_t members =
      count != nullptr ? number(*count, "count", 1, static_cast<std::int64_t>(most)) : 1;
  if (existing + static_cast<std::size_t>(members) > most) {
    fail(declaration.place(), fmt::format("this {} is one more than the limit of {}", word_for(kind), most));
  }
  return {kind, static_cast<std::uint32_t>(existing), static_cast<std::uint32_t>(members), count != nullptr};
}

std::string member_name(const std::string& name, const Family& family, std::uint32_t index) {
  return family.indexed ? fmt::format("{}({})", name, index) : name;
}

Declarations read_declarations(const Node& root, const formats::Overrides& params,
                               const ParamOptions& options, Scenario& scenario) {
  Declarations declarations;
  read_params(root, params, options, declarations);
  if (const Node* const devices = root.find("devices")) {
    scenario.devices = static_cast<std::uint32_t>(declarations.number(*devices, "devices", 1, max_devices));
  }
  if (const Node* const shared = root.find("shared_context"))
    scenario.shared_context = shared->flag("shared_context");
  read_queues(root, declarations, scenario);
  read_storage(root, declarations, scenario);
  read_kernels(root, declarations, scenario);
  return declarations;
}

}  // namespace dagwright::scenarios
