#include "redact/public_blocks.hpp"

#include "redact/lines.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"

namespace annals::redact {

std::size_t end_of_wrapped_data(const Scan& scan, std::size_t from) {
  const auto is_string_syntax = [](char c) { return is_quote(c) || is_one_of(c, " +,);}\\"); };
  std::size_t end = from;
  int empty_lines = 0;
  for (auto line = next_line(scan, end, 16); line && empty_lines <= 2;
       line = next_line(scan, end, 16)) {
    const std::size_t begin =
        scan.ends_line(line->content)
            ? line->content
            : scan.skip(scan.skip(line->content, is_backslash, 3), is_quote, 1);
    const std::size_t data_end = scan.skip(begin, is_base64);
    const std::size_t rest =
        scan.ends_line(data_end) ? data_end : scan.skip(data_end, is_string_syntax, 6);
    if (!scan.ends_line(rest) && data_end - begin < shortest_wrapped_line) break;
    end = data_end;
    // A line may start with what looks like a diff's sign or a comment, or be nothing else.
    const std::size_t length = data_end - scan.skip_back(data_end, is_base64);
    empty_lines = data_end == begin && length < shortest_wrapped_line ? empty_lines + 1 : 0;
    if (data_end > begin && length < shortest_wrapped_line) break;
  }
  return end;
}

std::size_t find_public_block(Scan& scan, Trigger trigger) {
  const std::size_t label_end =
      scan.skip(trigger.end, [](char c) { return is_upper(c) || is_digit(c) || c == ' '; }, 48);
  const std::string_view label = scan.view({trigger.end, label_end});
  if (!has_word(label, "certificate public crl signature parameters pkcs")) return trigger.end;
  const std::size_t end = end_of_wrapped_data(scan, label_end);
  scan.public_blocks.push_back({label_end, end});
  return end;
}

std::size_t find_media_url(Scan& scan, Trigger trigger) {
  const auto is_type_byte = [](char c) { return is_base64url(c) || is_one_of(c, "/+.;="); };
  const std::size_t type = scan.skip_back(trigger.begin, is_type_byte);
  if (scan.skip_one_of(type, {"image/", "font/", "audio/", "video/", "application/font",
                              "application/x-font"}) == type) {
    return trigger.end;
  }
  const std::size_t end = scan.skip(trigger.end, [](char c) { return is_base64(c) || c == '%'; });
  scan.public_blocks.push_back({trigger.end, end});
  return end;
}

}  // namespace annals::redact
