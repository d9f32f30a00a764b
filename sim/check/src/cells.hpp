#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dagwright/rules/digest.hpp"
#include "dagwright/seams/interleaver.hpp"

namespace dagwright::check {

using rules::Digest;

/// A part of an execution's state, named alike under every schedule.
struct CellName {
  enum class Kind : std::uint8_t {
    thread,
    pooled_thread,
    asleep,  ///< Whether a thread is.
    object,
    device,
    ordering,
    pollers,
    limits,
    roll,  ///< Lists threads by id, and says nothing that their own cells do not.
  };

  Kind kind{};
  std::uint64_t id = 0;
};

struct CellValue {
  CellName name;
  Digest digest;  ///< Zero while the cell does not exist.
};

/// What an action's outcome depended on, in order, and what it changed.
struct Footprint {
  /// A choice if it has options, else the reading of a cell.
  struct Input {
    CellName cell;
    std::uint32_t options = 0;
    std::uint32_t taken = 0;
  };

  std::vector<Input> inputs;
  std::vector<CellValue> writes;
};

/// The state of one execution as a set of cells, and the footprint of the action that is under way.
class Cells {
 public:
  enum class Slot : std::uint32_t {};

  /// Counts as a write. The contents must stay where they are.
  Slot add(CellName name, SharedContents contents);
  void remove(Slot slot);

  void read(Slot slot);
  /// The new value must not depend on the old one, unless that has been read.
  void write(Slot slot);
  void update(Slot slot) {
    read(slot);
    write(slot);
  }
  void note_choice(std::size_t options, std::size_t taken);

  /// Outside an action, reads and writes are not noted.
  void begin_action();
  /// Valid until the next action.
  const Footprint& end_action();

  std::vector<CellValue> values();

 private:
  struct Cell {
    CellName name;
    SharedContents contents;
    std::uint64_t read_in = 0;  ///< The number of an action.
    std::uint64_t written_in = 0;
  };

  CellValue value_of(const Cell& cell);

  std::vector<Cell> cells_;
  std::uint64_t actions_ = 0;
  bool in_action_ = false;
  std::vector<Slot> written_;
  Footprint footprint_;
  StateWriter writer_;
};

}  // namespace dagwright::check
