#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace dagwright {

/// Spells logical state as words, so that the search can tell whether it has been here before.
///
/// A type takes part through `fields()`, a tuple of every member that can affect what happens next, or
/// through `write_state(StateWriter&)`. Leave out only counters, times and addresses. There is no rule for
/// pointers on purpose: they differ from one execution to the next.
class StateWriter {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (write(values), ...);
  }

  std::span<const std::uint64_t> words() const { return words_; }
  void clear() { words_.clear(); }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      words_.push_back(static_cast<std::uint64_t>(value));
    } else if constexpr (requires { value.fields(); }) {
      write(value.fields());
    } else if constexpr (requires { value.write_state(*this); }) {
      value.write_state(*this);
    } else if constexpr (requires { value.begin(); }) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else {
      std::apply(*this, value);
    }
  }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }

  /// An alternative without `fields()` counts only as such: an operation's contents follow from its command.
  template <class... Alternatives>
  void write(const std::variant<Alternatives...>& value) {
    write(value.index());
    std::visit(
        [&](const auto& alternative) {
          if constexpr (requires { alternative.fields(); }) write(alternative);
        },
        value);
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace dagwright
