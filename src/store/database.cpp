#include "store/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace cairn::store {
namespace {

constexpr int kBusyMilliseconds = 30'000;

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, index); }
  int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(double number) const { return sqlite3_bind_double(statement, index, number); }
  // A null pointer would bind NULL.
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.empty() ? "" : blob.bytes.data(), blob.bytes.size(),
                               SQLITE_STATIC);
  }
};

Json column(sqlite3_stmt* statement, int index) {
  switch (sqlite3_column_type(statement, index)) {
    case SQLITE_NULL:
      return nullptr;
    case SQLITE_INTEGER:
      return sqlite3_column_int64(statement, index);
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement, index);
    default:
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, index));
      return bytes != nullptr ? std::string(bytes, sqlite3_column_bytes(statement, index)) : "";
  }
}

}  // namespace

Database::Database(fs::path file, Access access) : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int flags = (access == Access::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_NOMUTEX;
  // A relative name could start with "file:", and be read as a URI.
  const int code = sqlite3_open_v2(fs::absolute(file_).c_str(), &opened, flags, nullptr);
  connection_.reset(opened);
  check(code);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  run_script("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY");
}

void Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  const std::string message = fmt::format("{}: {}", file_.string(), sqlite3_errmsg(connection_.get()));
  if (code == SQLITE_FULL || code == SQLITE_IOERR) throw DiskError(message);
  if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_CANTOPEN) throw InputError(message);
  throw InternalError(message);
}

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepare(const std::string& sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr));
  statements_.emplace(sql, Statement(prepared, sqlite3_finalize));
  return prepared;
}

Json Database::rows(const std::string& sql, std::span<const Value> values) {
  const auto release = [](sqlite3_stmt* used) {
    sqlite3_reset(used);
    return sqlite3_clear_bindings(used);
  };
  const Statement statement(prepare(sql), release);
  int index = 0;
  for (const Value& value : values) check(std::visit(Binder{statement.get(), ++index}, value));
  Json found = Json::array();
  for (int code = 0; (code = sqlite3_step(statement.get())) != SQLITE_DONE;) {
    check(code);
    Json& row = found.emplace_back(Json::object());
    const int columns = sqlite3_column_count(statement.get());
    row.get_ref<Json::object_t&>().reserve(columns);
    for (int at = 0; at < columns; ++at) row[sqlite3_column_name(statement.get(), at)] = column(statement.get(), at);
  }
  return found;
}

Json Database::row(const std::string& sql, Values values) {
  Json found = rows(sql, values);
  return found.empty() ? Json() : std::move(found[0]);
}

Json Database::value(const std::string& sql, Values values) {
  Json found = row(sql, values);
  return found.is_null() ? Json() : std::move(found.front());
}

std::int64_t Database::change(const std::string& sql, Values values) {
  rows(sql, values);
  return sqlite3_changes64(connection_.get());
}

Database::Transaction::~Transaction() {
  sqlite3* connection = database_.connection_.get();
  if (sqlite3_get_autocommit(connection) == 0) sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace cairn::store
