// Short codes that let someone in: one-time codes, PINs, recovery codes and a card's CVV.
#include <optional>

#include "redact/lines.hpp"
#include "redact/names.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// A code of `shortest` to 8 digits, or of two groups of three, that ends its word.
std::optional<TextRange> read_code(const Scan& scan, std::size_t begin, std::size_t shortest) {
  std::size_t end = scan.skip(begin, is_digit, 8);
  if (end == begin + 3 && is_one_of(scan.at(end), " -") &&
      scan.skip(end + 1, is_digit, 4) == end + 4) {
    end += 4;
  }
  const bool goes_on =
      is_word_byte(scan.at(end)) || (is_one_of(scan.at(end), ".-:/") && is_digit(scan.at(end + 1)));
  if (end - begin < shortest || goes_on) return std::nullopt;
  return TextRange{begin, end};
}

bool names_one_time_code(const Scan& scan, std::size_t name_end, TextRange code) {
  const std::size_t word = start_of_word(scan, name_end);
  const std::size_t begin = scan.at(word - 1) == ' ' ? start_of_word(scan, word - 1) : word;
  std::string_view rest = scan.view({begin, name_end});
  const std::string_view noun = take_last_word(rest);
  const std::string_view qualifier = take_last_word(rest);
  const bool is_long = code.end - code.begin >= 6;
  // Four digits after a spaced equals sign are an enumeration's.
  if (!is_long && scan.follows(code.begin, " = ")) return false;
  if (is_listed(noun, "otp totp hotp")) return true;
  if (is_listed(noun, "mfa fa")) return is_long;
  if (same_letters(noun, "pin")) {
    // A circuit board has pins too, and a version can be pinned.
    return is_listed(qualifier, "card sim user admin login security my your the") ||
           (name_end - word <= noun.size() + 1 && (noun == "PIN" || is_quote(scan.at(code.end))));
  }
  if (!same_letters(noun, "code")) return false;
  return is_listed(qualifier, "otp totp mfa fa factor verification sms authenticator pin") ||
         (is_long && is_listed(qualifier,
                               "verify confirmation security login auth authentication time "
                               "recovery backup token access your"));
}

// A1B2-C3D4, 8f3a1-c92b7: groups of one length and one letter case, which words and dates are not.
std::optional<TextRange> read_grouped_code(const Scan& scan, std::size_t begin) {
  const std::size_t length = scan.skip(begin, is_alnum, 8) - begin;
  std::size_t end = begin + length;
  if (length < 4 || length > 6 || scan.at(end) != '-') return std::nullopt;
  while (end - begin < 40 && scan.at(end) == '-' &&
         scan.skip(end + 1, is_alnum, 8) == end + 1 + length) {
    end += 1 + length;
  }
  const std::string_view code = scan.view({begin, end});
  const bool is_code = is_shouted(code) || (std::ranges::none_of(code, is_upper) &&
                                            std::ranges::any_of(code, is_digit));
  if (!is_code || is_base64url(scan.at(end)) || code.starts_with("XXXX")) return std::nullopt;
  return TextRange{begin, end};
}

}  // namespace

std::size_t find_one_time_code(Scan& scan, Trigger trigger) {
  const auto is_joint = [](char c) { return is_one_of(c, " \t\"'`\\:=>*"); };
  const bool is_foreign = !is_ascii(scan.at(trigger.begin));
  std::size_t begin = is_foreign ? skip_chinese_joint(scan, trigger.end) : trigger.end;
  begin = scan.skip(scan.skip_one_of(begin, {" is", " was"}), is_joint, 8);
  if (begin == trigger.end && !is_foreign) return trigger.end;
  auto code = read_grouped_code(scan, begin);
  if (!code) code = read_code(scan, begin, 4);
  if (code && (is_foreign || names_one_time_code(scan, trigger.end, *code))) {
    scan.add(*code, "one-time-code");
  }
  return trigger.end;
}

// "481516 is your verification code"
std::size_t find_announced_code(Scan& scan, Trigger trigger) {
  const std::size_t begin = scan.skip_back(trigger.begin, is_digit);
  const auto is_phrase_byte = [](char c) { return is_base64url(c) || c == ' '; };
  const std::string_view rest =
      scan.view({trigger.end, scan.skip(trigger.end, is_phrase_byte, 48)});
  if (const auto code = read_code(scan, begin, 6); code && has_word(rest, "code otp passcode")) {
    scan.add(*code, "one-time-code");
  }
  return trigger.end;
}

// "Recovery codes:", and then codes on that line or on those below.
std::size_t find_recovery_codes(Scan& scan, Trigger trigger) {
  const auto is_separator = [](char c) { return is_one_of(c, " \t:=,[\"'`"); };
  std::size_t at = scan.skip_one_of(trigger.end, {"s"});
  // Lines may be empty, but not two in a row.
  for (int line_breaks = 0; line_breaks <= 2;) {
    at = scan.skip(at, is_separator, 8);
    if (scan.ends_line(at)) {
      const auto line = next_line(scan, at);
      if (!line) break;
      at = line->content;
      ++line_breaks;
      continue;
    }
    auto code = read_grouped_code(scan, at);
    if (!code) code = read_code(scan, at, 8);
    if (!code) break;
    scan.add(*code, "one-time-code");
    at = code->end;
    line_breaks = 0;
  }
  return at;
}

std::size_t find_card_code(Scan& scan, Trigger trigger) {
  const std::size_t begin =
      scan.skip(trigger.end, [](char c) { return is_one_of(c, " \"'\\:="); }, 8);
  const auto code = read_code(scan, begin, 3);
  if (code && begin > trigger.end && code->end - begin <= 4 && scan.starts_word(trigger.begin)) {
    scan.add(*code, "password");
  }
  return trigger.end;
}

}  // namespace annals::redact
