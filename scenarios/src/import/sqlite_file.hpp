#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/formats/place.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace dagwright::scenarios::importing {

/// A database that is opened read-only, and whose tables and columns may be missing. Throws `InputError`.
class SqliteFile {
 public:
  /// Valid only during the visit. A column is one of those asked for; if the table lacks it, it is null.
  class Row {
   public:
    std::optional<std::int64_t> number(std::string_view column) const;
    std::optional<std::string_view> text(std::string_view column) const;

   private:
    friend class SqliteFile;
    Row(sqlite3_stmt* statement, const std::vector<std::string_view>& columns)
        : statement_(statement), columns_(columns) {}
    int position_of(std::string_view column) const;

    sqlite3_stmt* statement_;
    const std::vector<std::string_view>& columns_;
  };

  explicit SqliteFile(const std::string& path);

  /// A table that is missing has no rows.
  void for_each_row(const std::string& table, const std::vector<std::string_view>& columns,
                    const std::function<void(const Row&)>& visit) const;

 private:
  void run(const std::string& query, const std::function<void(sqlite3_stmt*)>& visit) const;
  std::set<std::string, std::less<>> names_from(const std::string& query) const;
  [[noreturn]] void refuse(std::string_view cause) const;

  formats::Place place_;
  std::uintmax_t file_bytes_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::set<std::string, std::less<>> tables_;
};

}  // namespace dagwright::scenarios::importing
