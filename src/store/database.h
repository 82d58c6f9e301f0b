// One connection to SQLite. Values only ever reach it as bound parameters.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"

struct sqlite3;
struct sqlite3_stmt;

namespace cairn::store {

/// The disk is full, or refuses to be written. Nothing of the transaction was stored.
struct DiskError : InternalError {
  using InternalError::InternalError;
};

struct Blob {
  std::string_view bytes;
};

using Value = std::variant<std::nullptr_t, std::int64_t, double, std::string_view, Blob>;
using Values = std::initializer_list<Value>;

/// For one thread at a time. Its members throw DiskError or InternalError.
class Database {
 public:
  enum class Access : std::uint8_t { kRead, kWrite };

  Database(fs::path file, Access access);

  /// Any number of statements, with no parameters.
  void run_script(const std::string& sql);

  /// An object for each row, by column name. A blob comes as a string of its bytes.
  Json rows(const std::string& sql, std::span<const Value> values);
  Json rows(const std::string& sql, Values values = {}) { return rows(sql, std::span(values)); }
  /// The first row, or null.
  Json row(const std::string& sql, Values values = {});
  /// The first column of the first row, or null.
  Json value(const std::string& sql, Values values = {});
  /// Gives the number of rows that it changed.
  std::int64_t change(const std::string& sql, Values values = {});

  /// One that writes holds the write lock, and is undone unless it is committed. One that reads sees one moment.
  class Transaction {
   public:
    explicit Transaction(Database& database, Access access = Access::kWrite) : database_(database) {
      database.run_script(access == Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
    }
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    /// Once it returns, the changes outlast a crash or a power cut.
    void commit() { database_.run_script("COMMIT"); }

   private:
    Database& database_;
  };

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void check(int code) const;
  sqlite3_stmt* prepare(const std::string& sql);

  fs::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, Statement> statements_;
};

}  // namespace cairn::store
