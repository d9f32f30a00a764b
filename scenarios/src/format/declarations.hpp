#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "dagwright/formats/yaml.hpp"
#include "dagwright/scenarios/scenario.hpp"
#include "keys.hpp"
#include "names.hpp"

namespace dagwright::scenarios {

/// All that a scenario file declares before its threads, as the steps need to see it.
struct Declarations {
  formats::Scope scope;
  NameTable names;
  NameTable kernels;
  std::map<std::uint32_t, const formats::Node*> kernel_parameters;  ///< By the base of the kernel's family.

  // Of all own kernels so far.
  std::size_t source_bytes = 0;
  std::size_t parameters_passed = 0;
  std::size_t parameter_text_bytes = 0;

  /// A constant from `low` to `high`.
  std::int64_t number(const formats::Node& node, std::string_view what, std::int64_t low,
                      std::int64_t high) const;
  Nanoseconds time(const formats::Node& node, std::string_view what) const;

  /// The family that a declaration with an optional `count` makes, after `existing` members of at most
  /// `most`.
  Family family(const formats::Node& declaration, NameKind kind, std::size_t existing,
                std::size_t most) const;
};

inline constexpr std::size_t max_kernels = 100'000;

Declarations read_declarations(const formats::Node& root, const formats::Overrides& params,
                               const ParamOptions& options, Scenario& scenario);

/// Fills in the scenario's allocations, objects and words.
void read_storage(const formats::Node& root, Declarations& declarations, Scenario& scenario);

/// Gives words to every object that is not opaque, in place of those it had.
void lay_out_words(Scenario& scenario);

std::string member_name(const std::string& name, const Family& family, std::uint32_t index);

}  // namespace dagwright::scenarios
