#include "graph/storage/csv_reader.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/json.hpp"
#include "base/text.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t csv_chunk_bytes = std::size_t{1} << 20;
constexpr std::size_t max_record_bytes = std::size_t{16} << 20;
constexpr std::string_view little_endian_mark = "\xFF\xFE";

// Leaves in `bytes` whatever follows the last whole and valid character.
std::string take_as_utf8(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw Error(ErrorCode::bad_input, fmt::format("this system cannot read {}", encoding));
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  bytes.erase(0, bytes.size() - left);
  text.resize(text.size() - room);
  return text;
}

// Excel's "sep=;", on a line before the header.
bool names_separator(std::string_view line) { return line.size() == 5 && line.starts_with("sep="); }

}  // namespace

CsvReader::CsvReader(const std::string& path, char separator, bool has_quotes)
    : file_(File::open_to_read(path)),
      separator_(separator),
      has_quotes_(has_quotes),
      utf16_mark_(file_.read_at(0, 2)) {
  if (!is_one_of(utf16_mark_, {little_endian_mark, "\xFE\xFF"})) utf16_mark_.clear();
}

Error CsvReader::error(std::string_view reason, std::string_view advice) const {
  return {ErrorCode::bad_input, fmt::format("{}:{}: {}", file_.path(), first_line_, reason),
          fmt::format("{}{}nothing was loaded", advice, advice.empty() ? "" : "; ")};
}

bool CsvReader::is_quoted_empty(std::size_t field) const {
  return std::ranges::binary_search(quoted_empty_, field);
}

std::string CsvReader::next_chunk() {
  std::string bytes = file_.read_at(offset_, csv_chunk_bytes);
  offset_ += std::ssize(bytes);
  if (utf16_mark_.empty() || bytes.empty()) return bytes;
  std::string text =
      take_as_utf8(bytes, utf16_mark_ == little_endian_mark ? "UTF-16LE" : "UTF-16BE");
  if (text.empty()) throw error("it is not text in UTF-16, or ends within a character");
  offset_ -= std::ssize(bytes);
  return text;
}

bool CsvReader::next_line(std::string_view& line) {
  std::size_t end = buffer_.find('\n', at_);
  while (end == std::string::npos) {
    const std::string more = next_chunk();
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
    throw error("it is not text in UTF-8", R"(in a spreadsheet, save it as "CSV UTF-8")");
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
      named_separator_ = line.back();
      line = {};
    }
  } while (trim(line).find_first_not_of(separator_) == std::string_view::npos);
  quoted_empty_.clear();
  for (std::size_t count = 1;; ++count, line.remove_prefix(1)) {
    if (fields.size() < count) fields.emplace_back();
    std::string& field = fields[count - 1];
    if (has_quotes_ && line.starts_with('"')) {
      field.clear();
      read_quoted(line, field);
      if (field.empty()) quoted_empty_.push_back(count - 1);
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
