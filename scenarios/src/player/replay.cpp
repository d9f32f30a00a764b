#include "replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "dagwright/scenarios/data_kernel.hpp"

namespace dagwright::scenarios {
namespace {

std::uint64_t low_bytes(std::uint64_t value, std::size_t bytes) {
  return bytes == sizeof value ? value : value & ((std::uint64_t{1} << 8 * bytes) - 1);
}

/// Calls `visit(word, shift, offset)` for each byte of a word within the object's first `bytes` bytes.
template <class Visit>
void for_word_bytes(const Scenario& scenario, const StorageObject& object, std::size_t bytes,
                    const Visit& visit) {
  for (std::uint32_t word = object.first_word; word < object.first_word + object.word_count; ++word) {
    const ByteRange range = scenario.words[word].range;
    for (std::size_t at = range.begin; at < std::min(range.end, object.range.begin + bytes); ++at) {
      visit(word, 8 * (at - range.begin), at - object.range.begin);
    }
  }
}

}  // namespace

std::uint8_t Replay::ByteRuns::at(std::size_t offset) const {
  const auto next = runs_.upper_bound(offset);
  return next == runs_.begin() ? 0 : std::prev(next)->second;
}

void Replay::ByteRuns::assign(ByteRange range, std::uint8_t value) {
  const auto end = runs_.try_emplace(range.end, at(range.end)).first;
  runs_.erase(std::next(runs_.insert_or_assign(range.begin, value).first), end);
}

void Replay::ByteRuns::paste(const ByteRuns& source, ByteRange range, std::size_t offset) {
  assign({offset, offset + range.size()}, source.at(range.begin));
  for (auto run = source.runs_.upper_bound(range.begin); run != source.runs_.end() && run->first < range.end;
       ++run) {
    runs_[run->first - range.begin + offset] = run->second;
  }
}

void Replay::apply(const Effect& effect) {
  const std::scoped_lock lock(mutex_);
  if (effect.kind == Effect::Kind::hash) {
    hash(effect);
  } else if (effect.kind != Effect::Kind::none && effect.to != nullptr) {
    ByteRuns contents;
    if (effect.kind == Effect::Kind::fill) {
      contents.assign({0, effect.bytes}, effect.pattern);
    } else if (effect.from != nullptr) {
      contents = read(*effect.from, effect.bytes);
    }
    write(*effect.to, contents, effect.bytes);
  }
}

void Replay::hash(const Effect& effect) {
  std::uint64_t hash = mix(effect.identity);
  for (const auto& [object, mode] : effect.uses) {
    for (std::uint32_t word = 0; reads(mode) && word < object->word_count; ++word) {
      hash = mix(hash ^ words_[object->first_word + word]);
    }
  }
  for (const auto& [object, mode] : effect.uses) {
    for (std::uint32_t word = object->first_word;
         writes(mode) && word < object->first_word + object->word_count; ++word) {
      words_[word] = low_bytes(hash, scenario_.words[word].range.size());
    }
  }
  digest_ += hash;
}

Replay::ByteRuns Replay::read(const StorageObject& object, std::size_t bytes) {
  ByteRuns contents;
  contents.paste(between_words_[object.allocation], {object.range.begin, object.range.begin + bytes}, 0);
  for_word_bytes(scenario_, object, bytes, [&](std::uint32_t word, std::size_t shift, std::size_t offset) {
    contents.assign({offset, offset + 1}, static_cast<std::uint8_t>(words_[word] >> shift));
  });
  return contents;
}

void Replay::write(const StorageObject& object, const ByteRuns& contents, std::size_t bytes) {
  between_words_[object.allocation].paste(contents, {0, bytes}, object.range.begin);
  for_word_bytes(scenario_, object, bytes, [&](std::uint32_t word, std::size_t shift, std::size_t offset) {
    words_[word] = (words_[word] & ~(std::uint64_t{0xff} << shift)) | std::uint64_t{contents.at(offset)}
                                                                          << shift;
  });
}

std::string Replay::differences(const FinalData& actual) const {
  for (std::size_t word = 0; word < words_.size(); ++word) {
    if (actual.words[word].value_or(words_[word]) == words_[word]) continue;
    return fmt::format(
        "byte {} of {} holds {:#x}, where running the commands in their order of submission gives {:#x}",
        scenario_.words[word].range.begin, scenario_.allocations[scenario_.words[word].allocation].name,
        *actual.words[word], words_[word]);
  }
  if (actual.digest == digest_) return "";
  return "some command read other values than it would in the order of submission, though the final words "
         "are right";
}

std::uint64_t checksum_of(const FinalData& data) {
  std::uint64_t checksum = mix(data.digest);
  for (const std::optional<std::uint64_t>& word : data.words) checksum = mix(checksum ^ word.value_or(0));
  return checksum;
}

}  // namespace dagwright::scenarios
