#include "redact/rules/command_text.hpp"

#include "redact/lines.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// Enough for a here-document that holds a password and its repetition.
constexpr int most_document_lines = 4;

class Cutter {
 public:
  Cutter(const Scan& scan, TextRange room) : scan_(scan), at_(room.begin), end_(room.end) {
    // As in ["curl", "-u", …].
    const std::size_t name_end = scan.skip(at_, is_base64url, 32);
    const std::size_t comma = scan.skip(name_end, is_backslash, 7) + 1;
    is_list_ = is_quote(scan.at(comma - 1)) && scan.at(comma) == ',';
    if (is_list_) {
      copy_to(name_end);
      at_ = comma;
    }
  }

  CommandText cut() && {
    while (at_ < end_ && step()) {
    }
    command_.read_to = at_;
    return std::move(command_);
  }

 private:
  void put(char c, std::size_t origin) {
    command_.text.push_back(c);
    command_.origins.push_back(origin);
  }

  void copy_to(std::size_t end) {
    for (; at_ < end; ++at_) put(scan_.at(at_), at_);
  }

  bool step() {
    const std::size_t after_escapes = scan_.skip(at_, is_backslash, 8);
    const char c = scan_.at(after_escapes);
    if (is_quote(c)) return take_string(after_escapes);
    if (scan_.ends_line(at_) || (after_escapes > at_ && is_one_of(c, "\r\nnr"))) {
      return take_line_end(after_escapes);
    }
    if (is_list_ && is_one_of(c, "])")) return false;
    if (after_escapes > at_ && c == 't') {
      put(' ', at_);
      at_ = after_escapes + 1;
    } else if (is_list_ && c == ',') {
      put(' ', at_++);
    } else {
      copy_to(at_ + 1);
    }
    return true;
  }

  // A quote that opens no string closes the one that the command is in.
  bool take_string(std::size_t quote) {
    const std::string_view text = command_.text;
    const bool is_after_flag = text.size() > 2 && text[text.size() - 2] == '-';
    const bool may_open = text.empty() || is_one_of(text.back(), " \t=:<$%/") || is_after_flag;
    if (!may_open || scan_.at(quote) == '`') return false;
    if (is_after_flag && is_one_of(scan_.at(quote + 1), " ,)}]")) return false;
    const auto string = read_quoted(scan_, at_);
    if (!string || string->read_to == string->span.end) return false;
    put(scan_.at(quote), quote);
    at_ = quote + 1;
    copy_to(string->span.end);
    put(scan_.at(quote), string->read_to - 1);
    at_ = string->read_to;
    return true;
  }

  bool take_line_end(std::size_t after_escapes) {
    // In JSON, a backslash and a line break are three backslashes and an n.
    const std::size_t escapes = after_escapes - at_;
    const bool is_escaped_break = is_alpha(scan_.at(after_escapes));
    const bool is_continued = is_escaped_break ? escapes == 3 || escapes == 6 : escapes > 0;
    const bool is_open = is_list_ || trim(command_.text).ends_with('|');
    const std::size_t opening = command_.text.rfind("<<");
    const bool has_document = opening != std::string::npos &&
                              (opening == 0 || command_.text[opening - 1] != '<') &&
                              document_lines_++ < most_document_lines;
    const auto line =
        is_continued || is_open || has_document ? next_line(scan_, at_) : std::nullopt;
    if (!line) return false;
    put(has_document && !is_continued ? '\n' : ' ', at_);
    // The dashes of a flag are no part of the line's prefix.
    at_ = line->content;
    for (int dashes = 0; dashes < 2 && !has_document && scan_.at(at_ - 1) == '-'; ++dashes) --at_;
    return true;
  }

  const Scan& scan_;
  std::size_t at_;
  std::size_t end_;
  bool is_list_ = false;
  int document_lines_ = 0;
  CommandText command_;
};

}  // namespace

CommandText cut_out_command(const Scan& scan, TextRange room) { return Cutter(scan, room).cut(); }

}  // namespace annals::redact
