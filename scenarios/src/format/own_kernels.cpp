#include "own_kernels.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <filesystem>

#include "step_syntax.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;
using formats::Node;

constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

void read_source(const Node& node, const Scenario& scenario, OwnKernel& kernel) {
  std::string text = node.text("source");
  std::filesystem::path path;
  if (text.find_first_of("{\n") == std::string::npos) {
    path = std::filesystem::path(scenario.file).parent_path() / text;
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) fail(node.place(), "there is no source file " + path.string());
    text = formats::read_file(path, max_source_bytes);
  }
  const bool is_cuda = path.extension() != ".cl" &&
                       (path.extension() == ".cu" || text.find("__global__") != std::string::npos);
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
std::optional<double> real_in(const std::string& text, const formats::Scope& scope) {
  if (const auto fraction = scope.fractions.find(text); fraction != scope.fractions.end())
    return fraction->second;
  if (text.find_first_of(".eE") == std::string::npos) return std::nullopt;
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  return status == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

Parameter read_number(const Node& node, std::optional<Parameter::Type> type, const formats::Scope& scope) {
  const std::string& text = node.text("a parameter");
  // Or a kernel's float would become an int once its param is set to 1.
  if (!type && scope.real_params.contains(text)) type = Parameter::Type::float32;
  if (const std::optional<double> real = real_in(text, scope)) {
    if (type && *type < Parameter::Type::float32)
      fail(node.place(), formats::quoted(text) + " is not a whole number");
    return {.type = type.value_or(Parameter::Type::float32), .real = *real};
  }
  return {.type = type.value_or(Parameter::Type::int32),
          .whole = formats::parse_number(text, node.place(), scope)};
}

Parameter read_parameter(const Node& node, const Declarations& declarations, const Node& written,
                         Step& step) {
  if (!node.is_scalar()) {
    const std::vector<std::string> types{"int", "long", "float", "double"};
    const auto entries = node.entries("a parameter");
    if (entries.size() != 1)
      fail(node.place(), "a parameter has one type and one value, as in {double: 0.5}");
    return read_number(*entries[0].value,
                       static_cast<Parameter::Type>(entries[0].key->one_of("the type", types)),
                       declarations.scope);
  }
  if (declarations.names.find(Spelling::of(node.text("a parameter")).name) == nullptr)
    return read_number(node, std::nullopt, declarations.scope);

  const Reference storage =
      declarations.names.refer(node, {NameKind::buffer, NameKind::memory}, declarations.scope);
  std::size_t mode = 0;
  const std::vector<std::string> keys = mode_names();
  for (std::size_t place = 0; place < keys.size(); ++place) {
    const std::string& key = keys[place];
    const Node* const list = written.find(key);
    for (const Node* const item : list != nullptr ? list->items() : std::vector<const Node*>())
      mode |= item->text(key) == node.text("a parameter") ? index_of(mode_at(place)) : 0;
  }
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

void read_parameters(const Node& list, const Declarations& declarations, const Node& written, Step& step) {
  constexpr std::size_t max_parameters = 256;
  if (list.items().size() > max_parameters)
    fail(list.place(), fmt::format("there are more than the limit of {} params", max_parameters));
  for (const Node* const item : list.items())
    step.parameters.push_back(read_parameter(*item, declarations, written, step));
}

}  // namespace dagwright::scenarios
