#include "own_kernels.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "step_syntax.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;

constexpr std::size_t max_source_bytes = std::size_t{16} << 20;
constexpr std::size_t max_total_source_bytes = std::size_t{256} << 20;

void read_source(const Node& node, const Scenario& scenario, OwnKernel& kernel) {
  std::string text = node.text("source");
  std::filesystem::path path;
  if (text.find_first_of("{\n") == std::string::npos) {
    path = std::filesystem::path(scenario.file).parent_path() / text;
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) fail(node.place(), "there is no source file " + path.string());
    text = formats::read_file(path, max_source_bytes);
  }
  const bool is_cuda =
      path.extension() != ".cl" && (path.extension() == ".cu" || text.contains("__global__"));
  std::string& source = is_cuda ? kernel.cuda_source : kernel.opencl_source;
  if (text.empty()) fail(node.place(), "the source is empty");
  if (!source.empty())
    fail(node.place(), fmt::format("this is the kernel's second {} source", is_cuda ? "CUDA" : "OpenCL"));
  source = std::move(text);
}

Extent read_extent(const Node& node, std::string_view what, const Declarations& declarations) {
  const std::vector<const Node*> sides = node.items();
  std::array<std::uint32_t, 3> extent{1, 1, 1};
  if (sides.empty() || sides.size() > extent.size())
    fail(node.place(), fmt::format("{} takes one, two or three numbers", what));
  for (std::size_t side = 0; side < sides.size(); ++side)
    extent.at(side) = static_cast<std::uint32_t>(declarations.number(*sides[side], what, 1, INT32_MAX));
  return {extent[0], extent[1], extent[2]};
}

/// Nothing for a whole number, which is an expression.
std::optional<double> real_in(const std::string& text, const formats::Place& place,
                              const formats::Scope& scope) {
  if (const auto fraction = scope.fractions.find(text); fraction != scope.fractions.end())
    return fraction->second;
  if (text.find_first_of(".eE") == std::string::npos) return std::nullopt;
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (status != std::errc()) fail(place, "overflow: " + formats::quoted(text) + " does not fit in a double");
  return value;
}

Parameter read_number(const Node& node, std::optional<Parameter::Type> type, const formats::Scope& scope) {
  const std::string& text = node.text("a parameter");
  // Or a kernel's float would become an int once its param is set to 1.
  if (!type && scope.real_params.contains(text)) type = Parameter::Type::float32;
  if (const std::optional<double> real = real_in(text, node.place(), scope)) {
    if (type && *type < Parameter::Type::float32)
      fail(node.place(), formats::quoted(text) + " is not a whole number");
    if (type != Parameter::Type::float64 && std::isinf(static_cast<float>(*real)))
      fail(node.place(),
           "overflow: " + formats::quoted(text) + " does not fit in a float; pass it as {double: ...}");
    return {.type = type.value_or(Parameter::Type::float32), .real = *real};
  }
  return {.type = type.value_or(Parameter::Type::int32),
          .whole = formats::parse_number(text, node.place(), scope)};
}

/// The bits of the modes under which a step lists each name.
using ModesByName = std::map<std::string_view, std::size_t>;

ModesByName modes_in(const Node& step) {
  ModesByName modes;
  const std::vector<std::string> keys = mode_names();
  for (std::size_t place = 0; place < keys.size(); ++place) {
    const Node* const list = step.find(keys[place]);
    if (list == nullptr) continue;
    for (const Node* const item : list->items()) modes[item->text(keys[place])] |= index_of(mode_at(place));
  }
  return modes;
}

Parameter read_parameter(const Node& node, const Declarations& declarations, const ModesByName& modes,
                         Step& step) {
  if (!node.is_scalar()) {
    const auto entries = node.entries("a parameter");
    if (entries.size() != 1)
      fail(node.place(), "a parameter has one type and one value, as in {double: 0.5}");
    return read_number(
        *entries[0].value,
        static_cast<Parameter::Type>(entries[0].key->one_of("the type", parameter_type_names())),
        declarations.scope);
  }
  if (declarations.names.find(Spelling::of(node.text("a parameter")).name) == nullptr)
    return read_number(node, std::nullopt, declarations.scope);

  const Reference storage =
      declarations.names.refer(node, {NameKind::buffer, NameKind::memory}, declarations.scope);
  const auto named = modes.find(node.text("a parameter"));
  const std::size_t mode = named != modes.end() ? named->second : 0;
  const AccessReference access{storage, mode != 0 ? static_cast<AccessMode>(mode) : AccessMode::read_write};
  if (mode == 0) step.accesses.push_back(access);
  return {.type = Parameter::Type::pointer, .storage = access};
}

}  // namespace

std::shared_ptr<const OwnKernel> read_own_kernel(const Node::Entry& kernel, const Declarations& declarations,
                                                 const Scenario& scenario) {
  const Node& node = *kernel.value;
  const Node* const sources = node.find("source");
  if (sources == nullptr) {
    for (const char* const key : {"entry", "grid", "block", "params"}) {
      if (const Node* const stray = node.find(key)) fail(stray->place(), fmt::format("{} needs source", key));
    }
    return nullptr;
  }
  for (const char* const key : {"args", "eliminated"}) {
    if (const Node* const stray = node.find(key))
      fail(stray->place(), fmt::format("a kernel with source takes params, not {}", key));
  }
  OwnKernel own{.entry = kernel.name(), .shape = {{1}, {32}}};
  if (sources->items().empty()) fail(sources->place(), "the source is empty");
  for (const Node* const source : sources->items()) read_source(*source, scenario, own);
  if (const Node* const entry = node.find("entry")) own.entry = entry->text("entry");
  if (const Node* const grid = node.find("grid")) own.shape.grid = read_extent(*grid, "grid", declarations);
  if (const Node* const block = node.find("block"))
    own.shape.block = read_extent(*block, "block", declarations);
  return std::make_shared<const OwnKernel>(std::move(own));
}

void count_sources(const OwnKernel& kernel, std::size_t members, const formats::Place& place,
                   Declarations& declarations) {
  declarations.source_bytes +=
      members * (kernel.entry.size() + kernel.cuda_source.size() + kernel.opencl_source.size());
  if (declarations.source_bytes > max_total_source_bytes)
    fail(place, fmt::format("the kernels' sources add up to more than the limit of {} MiB",
                            max_total_source_bytes >> 20));
}

void read_parameters(const Node& list, Declarations& declarations, const Node& written, Step& step) {
  constexpr std::size_t max_parameters = 256;
  if (list.items().size() > max_parameters)
    fail(list.place(), fmt::format("there are more than the limit of {} params", max_parameters));
  // Every step reads the list again, so it counts as an alias would.
  constexpr std::size_t max_total_parameters = 1'000'000;
  constexpr std::size_t max_total_text_bytes = std::size_t{16} << 20;
  declarations.parameters_passed += list.items().size();
  declarations.parameter_text_bytes += list.expanded_bytes();
  if (declarations.parameters_passed > max_total_parameters ||
      declarations.parameter_text_bytes > max_total_text_bytes) {
    fail(written.place(),
         fmt::format("the steps pass more than the limit of {} params, or {} MiB of them; use repeat",
                     max_total_parameters, max_total_text_bytes >> 20));
  }
  const ModesByName modes = modes_in(written);
  for (const Node* const item : list.items())
    step.parameters.push_back(read_parameter(*item, declarations, modes, step));
}

}  // namespace dagwright::scenarios
