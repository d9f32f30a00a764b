#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "dagwright/scenarios/scenario.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright::scenarios {

/// What one command does to the data.
struct Effect {
  enum class Kind : std::uint8_t { none, hash, copy, fill };

  struct Use {
    const StorageObject* object;
    AccessMode mode;
  };

  Kind kind = Kind::none;
  std::uint64_t identity = 0;
  SmallVector<Use, 8> uses;  ///< Of a hash.
  const StorageObject* from = nullptr;
  const StorageObject* to = nullptr;
  std::size_t bytes = 0;
  std::uint8_t pattern = 0;
};

/// The values that a run ends with. Words of destroyed or freed storage have none.
struct FinalData {
  std::vector<std::optional<std::uint64_t>> words;
  std::uint64_t digest = 0;
};

/// Runs the commands one at a time, in the order of submission. Its memory follows the number of words, not
/// of bytes.
class Replay {
 public:
  explicit Replay(const Scenario& scenario) : scenario_(scenario), words_(scenario.words.size()) {}

  /// Any thread may call it, under any lock.
  void apply(const Effect& effect);

  /// Empty if the data is what the replay has.
  std::string differences(const FinalData& actual) const;

 private:
  /// Bytes as a step function: each entry holds until the next. Before the first they are zero.
  class ByteRuns {
   public:
    std::uint8_t at(std::size_t offset) const;
    void assign(ByteRange range, std::uint8_t value);
    /// Writes `range` of `source` at `offset`.
    void paste(const ByteRuns& source, ByteRange range, std::size_t offset);

   private:
    std::map<std::size_t, std::uint8_t> runs_;
  };

  void hash(const Effect& effect);
  ByteRuns read(const StorageObject& object, std::size_t bytes);
  void write(const StorageObject& object, const ByteRuns& contents, std::size_t bytes);

  const Scenario& scenario_;
  std::mutex mutex_;  ///< Never held across a seam, so fibers cannot contend for it.
  std::vector<std::uint64_t> words_;
  std::map<std::uint32_t, ByteRuns> between_words_;  ///< By allocation. A copy can move these into a word.
  std::uint64_t digest_ = 0;
};

std::uint64_t checksum_of(const FinalData& data);

}  // namespace dagwright::scenarios
