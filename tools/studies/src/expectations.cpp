#include "dagwright/studies/expectations.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>
#include <set>

#include "dagwright/formats/lines.hpp"

namespace dagwright::studies {
namespace {

using formats::Place;

constexpr std::size_t max_table_bytes = std::size_t{16} << 20;
constexpr std::size_t max_line_bytes = std::size_t{64} << 10;

struct Cell {
  std::string text;
  Place place;
};

/// Without the spaces around each, or the quotes that a spreadsheet adds.
std::vector<Cell> split(std::string_view text, char separator, Place place) {
  std::vector<Cell> cells;
  for (std::size_t first = 0; first <= text.size();) {
    const std::string_view cell = text.substr(first, text.find(separator, first) - first);
    const std::size_t begin = std::min(cell.find_first_not_of(" \""), cell.size());
    const std::string_view rest = cell.substr(begin);
    cells.push_back(
        {std::string(rest.substr(0, rest.find_last_not_of(" \"") + 1)), place_in(place, cell, begin)});
    place = place_in(place, text.substr(first), cell.size() + 1);
    first += cell.size() + 1;
  }
  return cells;
}

std::vector<Cell> without_blanks(std::vector<Cell> cells) {
  std::erase_if(cells, [](const Cell& cell) { return cell.text.empty(); });
  return cells;
}

/// "Must find" is `must_find`.
std::vector<Cell> as_keys(std::vector<Cell> cells) {
  for (Cell& cell : cells) {
    for (char& letter : cell.text)
      letter = letter == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return cells;
}

class Header {
 public:
  explicit Header(const std::vector<Cell>& cells) : all_(as_keys(cells)), named_(without_blanks(all_)) {
    std::set<std::string> names;
    for (const Cell& column : named_) {
      if (!names.insert(column.text).second)
        fail(column.place, "duplicate column " + formats::quoted(column.text));
    }
    for (const std::string name : {"case", "policy", "verdict", "must_find", "must_not_find"}) {
      if (!names.contains(name))
        fail(cells.front().place, "the first line must name a column " + name + ", between tabs");
    }
  }

  /// By column. Extra tabs may line the columns up, or else cells may be empty.
  std::map<std::string, Cell> label(const std::vector<Cell>& row) const {
    const std::vector<Cell> filled = without_blanks(row);
    const bool is_full = filled.size() == named_.size();
    if (!is_full && (row.size() != all_.size() || is_lined_up()))
      fail(row.front().place, "this row needs one cell for each column, between tabs; write - for nothing");
    std::map<std::string, Cell> cells;
    const std::vector<Cell>& columns = is_full ? named_ : all_;
    for (std::size_t column = 0; column < columns.size(); ++column)
      cells[columns[column].text] = (is_full ? filled : row)[column];
    return cells;
  }

 private:
  bool is_lined_up() const { return all_[named_.size() - 1].text != named_.back().text; }

  std::vector<Cell> all_;
  std::vector<Cell> named_;
};

std::vector<FindingKind> kinds_in(const Cell& cell) {
  std::vector<FindingKind> kinds;
  for (const auto& [name, place] : without_blanks(split(cell.text, ',', cell.place))) {
    if (name != "-") kinds.push_back(finding_kind_named(name, place));
  }
  return kinds;
}

std::string stem_of(const std::string& file) { return std::filesystem::path(file).stem(); }

}  // namespace

Expectations::Expectations(const std::string& path) : file_(Place::named(path)) {
  std::optional<Header> header;
  formats::for_each_line(
      formats::read_file(path, max_table_bytes), file_, [&](std::string_view line, const Place& start) {
        if (line.size() > max_line_bytes) fail(start, "the line is longer than the limit of 64 KiB");
        const std::vector<Cell> cells = split(line, '\t', start);
        if (without_blanks(cells).empty()) return;
        if (!header) {
          header.emplace(cells);
          return;
        }
        const std::map<std::string, Cell> cell = header->label(cells);
        for (const std::string column : {"case", "policy"}) {
          if (cell.at(column).text.empty()) fail(cell.at(column).place, "the " + column + " is missing");
        }
        const Row row{cell.at("verdict").text, kinds_in(cell.at("must_find")),
                      kinds_in(cell.at("must_not_find"))};
        if (row.verdict != "proved" && row.verdict != "faulty" && row.verdict != "*")
          fail(cell.at("verdict").place, "the verdict must be proved, faulty or *");
        if (!rows_.emplace(std::pair(cell.at("case").text, cell.at("policy").text), row).second)
          fail(start, "this case and policy already have a row");
      });
  if (!header) formats::fail({file_.source, 1, 1}, "the file is empty");
}

std::string Expectations::surprise(const std::string& file, const std::string& policy,
                                   const CheckResult& result) const {
  const auto found = rows_.find({stem_of(file), stem_of(policy)});
  if (found == rows_.end())
    fail(file_, "there is no row for case " + stem_of(file) + " under policy " + stem_of(policy));
  const Row& row = found->second;
  const std::string verdict(name_of(result.verdict));
  if (result.verdict == check::Verdict::inconclusive || (row.verdict != "*" && row.verdict != verdict)) {
    return "expected " + (row.verdict == "*" ? "an answer" : row.verdict) + ", but it is " + verdict;
  }
  const auto has = [&](FindingKind kind) {
    return std::ranges::any_of(result.findings,
                               [&](const CheckResult::Finding& finding) { return finding.kind == kind; });
  };
  if (const auto missing = std::ranges::find_if_not(row.must_find, has); missing != row.must_find.end()) {
    return "expected to find " + std::string(name_of(*missing));
  }
  const auto unwanted = std::ranges::find_if(row.must_not_find, has);
  return unwanted == row.must_not_find.end() ? ""
                                             : "did not expect to find " + std::string(name_of(*unwanted));
}

}  // namespace dagwright::studies
