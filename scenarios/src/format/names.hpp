#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/formats/yaml.hpp"
#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

/// A name as written, split at its parentheses.
struct Spelling {
  std::string name;
  std::optional<std::string> index;

  /// Text that is not of the form `name(...)` is all name.
  static Spelling of(std::string_view text);
};

enum class NameKind : std::uint8_t { queue, buffer, memory, kernel };

std::string_view word_for(NameKind kind);

/// The members that one declaration makes.
struct Family {
  NameKind kind{};
  std::uint32_t base = 0;
  std::uint32_t count = 1;
  bool indexed = false;
};

/// Declared names. Queues, buffers and memory share one table; kernels have their own.
class NameTable {
 public:
  void declare(const std::string& name, const formats::Place& place, const Family& family);
  const Family* find(std::string_view name) const;
  std::vector<std::string> names(std::initializer_list<NameKind> kinds) const;

  /// Throws `InputError` unless `node` names a member, or if `may_be_range` a range of members, of one of
  /// these kinds.
  Reference refer(const formats::Node& node, std::initializer_list<NameKind> kinds,
                  const formats::Scope& scope, bool may_be_range = false) const;

 private:
  std::map<std::string, Family, std::less<>> families_;
};

/// Parses the index or range of `spelling` into the reference.
void read_index(Reference& reference, const Spelling& spelling, const formats::Place& place,
                const formats::Scope& scope, bool may_be_range);

/// Every member that the reference could come to name.
Reference::Span possible_members(const Reference& reference);

}  // namespace dagwright::scenarios
