#include "sqlite_file.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <filesystem>

namespace dagwright::scenarios::importing {
namespace {

constexpr int max_value_bytes = 16 << 20;
constexpr std::uintmax_t max_rows = 50'000'000;

std::string_view text_at(sqlite3_stmt* statement, int position) {
  const auto* const text = reinterpret_cast<const char*>(sqlite3_column_text(statement, position));
  return {text, static_cast<std::size_t>(sqlite3_column_bytes(statement, position))};
}

}  // namespace

int SqliteFile::Row::position_of(std::string_view column) const {
  return static_cast<int>(std::ranges::find(columns_, column) - columns_.begin());
}

std::optional<std::int64_t> SqliteFile::Row::number(std::string_view column) const {
  const int position = position_of(column);
  const int type = sqlite3_column_type(statement_, position);
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) return std::nullopt;
  return sqlite3_column_int64(statement_, position);
}

std::optional<std::string_view> SqliteFile::Row::text(std::string_view column) const {
  const int position = position_of(column);
  if (sqlite3_column_type(statement_, position) != SQLITE_TEXT) return std::nullopt;
  return text_at(statement_, position);
}

SqliteFile::SqliteFile(const std::string& path)
    : place_(formats::Place::named(path)),
      file_bytes_(std::filesystem::file_size(path)),
      database_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // An absolute path cannot be taken for a URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened,
                                     SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  if (status != SQLITE_OK) fail(place_, fmt::format("cannot be opened: {}", sqlite3_errstr(status)));
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, max_value_bytes);
  // Views are left out, since one could compute for ever.
  tables_ = names_from("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0");
  // SQLite would fill the missing part of a last page with zeros.
  run("PRAGMA page_size", [&](sqlite3_stmt* row) {
    if (file_bytes_ % static_cast<std::uintmax_t>(sqlite3_column_int(row, 0)) != 0)
      refuse("its last page is incomplete");
  });
}

void SqliteFile::for_each_row(const std::string& table, const std::vector<std::string_view>& columns,
                              const std::function<void(const Row&)>& visit) const {
  if (!tables_.contains(table)) return;
  const auto present = names_from(fmt::format("SELECT name FROM pragma_table_info('{}')", table));
  std::vector<std::string> selected;
  selected.reserve(columns.size());
  for (const std::string_view column : columns)
    selected.push_back(present.contains(column) ? fmt::format("\"{}\"", column) : "NULL");
  run(fmt::format("SELECT {} FROM {}", fmt::join(selected, ", "), table),
      [&](sqlite3_stmt* row) { visit({row, columns}); });
}

void SqliteFile::run(const std::string& query, const std::function<void(sqlite3_stmt*)>& visit) const {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(database_.get(), query.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
  if (status == SQLITE_OK) {
    for (std::uintmax_t rows = 1; (status = sqlite3_step(prepared)) == SQLITE_ROW; ++rows) {
      if (rows > file_bytes_) refuse("its pages lead to the same rows again and again");
      if (rows > max_rows) fail(place_, fmt::format("a table has more than the limit of {} rows", max_rows));
      visit(prepared);
    }
  }
  if (status == SQLITE_DONE) return;
  if (status == SQLITE_TOOBIG)
    fail(place_, fmt::format("a value is longer than the limit of {} MiB", max_value_bytes >> 20));
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) refuse(sqlite3_errmsg(database_.get()));
  fail(place_, fmt::format("cannot be read: {}", sqlite3_errmsg(database_.get())));
}

std::set<std::string, std::less<>> SqliteFile::names_from(const std::string& query) const {
  std::set<std::string, std::less<>> names;
  run(query, [&](sqlite3_stmt* row) { names.emplace(text_at(row, 0)); });
  return names;
}

void SqliteFile::refuse(std::string_view cause) const {
  fail(place_, fmt::format("this SQLite file is cut short or damaged: {}", cause));
}

}  // namespace dagwright::scenarios::importing
