#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace dagwright::scenarios::writing {

/// "void at::native::reduce_kernel<512>(int) [clone .kd]" gives "reduce_kernel". YAML cannot misread it.
std::string short_name(std::string_view signature);

/// Numbers the later uses of a stem, which must hold no dot.
class Stems {
 public:
  std::string take(const std::string& stem) {
    const std::size_t uses = ++uses_[stem];
    return uses == 1 ? stem : stem + "." + std::to_string(uses);
  }

 private:
  std::map<std::string, std::size_t> uses_;
};

/// Hands out the lowest number that is free, so that events' names recur with the steps.
class LowestNumbers {
 public:
  std::size_t take() { return free_.empty() ? made_++ : free_.extract(free_.begin()).value(); }
  void give_back(std::size_t number) { free_.insert(number); }

 private:
  std::size_t made_ = 0;
  std::set<std::size_t> free_;
};

}  // namespace dagwright::scenarios::writing
