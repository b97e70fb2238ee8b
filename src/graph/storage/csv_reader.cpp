#include "graph/storage/csv_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/json.hpp"
#include "base/text.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t csv_chunk_bytes = std::size_t{1} << 20;
constexpr std::size_t max_record_bytes = std::size_t{16} << 20;

// Spreadsheets save semicolons where the comma is the decimal mark, and copy with tabs.
char separator_in(std::string_view header) {
  char found = ',';
  bool is_quoted = false;
  for (const char c : header) {
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (c == ',') return c;
    if (found == ',' && (c == ';' || c == '\t')) found = c;
  }
  return found;
}

// Excel's "sep=;", on a line before the header.
bool names_separator(std::string_view line) { return line.size() == 5 && line.starts_with("sep="); }

}  // namespace

CsvReader::CsvReader(const std::string& path, std::optional<char> separator, bool has_quotes)
    : file_(File::open_to_read(path)),
      separator_(separator.value_or(',')),
      knows_separator_(separator.has_value()),
      has_quotes_(has_quotes) {}

Error CsvReader::error(std::string_view reason) const {
  return {ErrorCode::bad_input, fmt::format("{}:{}: {}", file_.path(), first_line_, reason),
          "nothing was loaded"};
}

bool CsvReader::next_line(std::string_view& line) {
  std::size_t end = buffer_.find('\n', at_);
  while (end == std::string::npos) {
    const std::string more = file_.read_at(offset_, csv_chunk_bytes);
    offset_ += std::ssize(more);
    buffer_.erase(0, std::exchange(at_, 0));
    if (more.empty() && buffer_.empty()) return false;
    if (buffer_.size() > max_record_bytes) throw error("a record may have at most 16 MiB");
    buffer_ += more.empty() ? "\n" : more;
    end = buffer_.find('\n');
  }
  line = std::string_view(buffer_).substr(at_, end - at_);
  at_ = end + 1;
  if (++lines_ == 1) line = without_bom(line);
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (!json::is_valid_utf8(line) || contains(line, {"\0", 1}))
    throw error("it is not text in UTF-8");
  if (lines_ == 1 && contains(line, "\r"))
    throw error("its lines end in CR alone; save it with LF or CRLF");
  return true;
}

void CsvReader::read_quoted(std::string_view& line, std::string& field) {
  for (line.remove_prefix(1);;) {
    const std::size_t quote = line.find('"');
    field += line.substr(0, quote);
    if (quote == std::string_view::npos) {
      if (field.size() > max_record_bytes || !next_line(line))
        throw error("a quoted field does not end");
      field += '\n';
      continue;
    }
    line.remove_prefix(quote + 1);
    if (line.empty() || line.front() == separator_) return;
    if (line.front() != '"') throw error("text follows a closing quote");
    field += '"';
    line.remove_prefix(1);
  }
}

bool CsvReader::next(std::vector<std::string>& fields) {
  std::string_view line;
  do {
    first_line_ = lines_ + 1;
    if (!next_line(line)) return false;
    if (lines_ == 1 && names_separator(line)) {
      if (!std::exchange(knows_separator_, true)) separator_ = line.back();
      line = {};
    }
    if (!knows_separator_) separator_ = separator_in(line);
  } while (trim(line).find_first_not_of(separator_) == std::string_view::npos);
  knows_separator_ = true;
  for (std::size_t count = 1;; ++count, line.remove_prefix(1)) {
    if (fields.size() < count) fields.emplace_back();
    std::string& field = fields[count - 1];
    if (has_quotes_ && line.starts_with('"')) {
      field.clear();
      read_quoted(line, field);
    } else {
      field = line.substr(0, line.find(separator_));
      line.remove_prefix(field.size());
    }
    if (!line.empty()) continue;
    fields.resize(count);
    return true;
  }
}

}  // namespace annals::graph
