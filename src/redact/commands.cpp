#include "redact/commands.hpp"

#include "redact/rules.hpp"
#include "redact/values.hpp"

namespace annals::redact {
namespace {

// Skips continued lines too, and the quotes and commas of ["curl", "-u", …].
std::size_t start_of_next_word(const Scan& scan, std::size_t at) {
  while (true) {
    if (is_blank(scan.at(at)) || scan.at(at) == ',') {
      ++at;
    } else if (scan.has(at, "\\\n") || scan.has(at, "\",") || scan.has(at, "',")) {
      at += 2;
    } else if (scan.has(at, "\\\r\n")) {
      at += 3;
    } else if (scan.has(at, R"(\\\n)")) {
      at += 4;
    } else {
      return at;
    }
  }
}

bool ends_command(const Scan& scan, std::size_t at) {
  return scan.ends_line(at) || is_one_of(scan.at(at), ";|&") || scan.at(at - 1) == ';' ||
         (is_blank(scan.at(at - 1)) && scan.at(at - 2) == ';');
}

Value read_shell_word(const Scan& scan, std::size_t at) {
  const bool is_opened = is_quote(scan.at(at)) || scan.at(at) == '\\';
  if (const auto quoted = is_opened ? read_quoted(scan, at) : std::nullopt) return *quoted;
  Value word = read_bare(scan, at);
  word.read_to = std::max(word.read_to, at + 1);
  return word;
}

// The program's name may be the argument of another: `docker run --name mysql -p3306:3306`,
// `find /var/lib/mysql -print`.
bool is_other_option(std::string_view value, PasswordForm form) {
  const auto is_port_byte = [](char c) { return is_digit(c) || c == ':' || c == '.'; };
  if (contains(value, ":") && std::ranges::all_of(value, is_port_byte)) return true;
  return form == PasswordForm::attached &&
         is_listed(value, "rint rint0 rintf rune ath erm thread ipe edantic");
}

void claim_password(Scan& scan, Span value, PasswordForm form) {
  if (form == PasswordForm::after_user) {
    const std::size_t colon = scan.view(value).find(':');
    if (colon == std::string_view::npos) return;
    value.begin += colon + 1;
  }
  const std::string_view text = scan.view(value);
  if (!is_placeholder(text) && !is_other_option(text, form) && !is_prose_word(text)) {
    scan.add(value, "password");
  }
}

// Where the password starts if `word` is the command's flag, else zero.
std::size_t start_of_password(const Scan& scan, const Value& word, const PasswordCommand& command) {
  const std::string_view text = scan.view(word.span);
  if (!text.starts_with('-')) return 0;
  const std::string_view flag = text.substr(0, text.find('='));
  const bool is_long = is_listed(flag, command.long_flags);
  // As in `curl -su user:password`.
  const bool is_bundled = command.form == PasswordForm::after_user && text.size() <= 6 &&
                          !text.starts_with("--") && text.back() == command.short_flag.back();
  if (!is_long && !is_bundled && !text.starts_with(command.short_flag)) return 0;
  std::size_t flag_length = command.short_flag.size();
  if (is_long || is_bundled) flag_length = flag.size();
  const std::size_t flag_end = word.span.begin + flag_length;
  if (scan.at(flag_end) == '=') return flag_end + 1;
  const bool is_attached = flag_end < word.span.end ||
                           (!word.is_quoted && is_quote(scan.at(flag_end)) &&
                            !is_space(scan.at(flag_end + 1)) && scan.at(flag_end + 1) != ',') ||
                           scan.has(flag_end, "\\\"");
  if (is_attached) return flag_end;
  if (command.form == PasswordForm::attached) return 0;
  const std::size_t next = start_of_next_word(scan, word.read_to);
  return ends_command(scan, next) || scan.at(next) == '-' ? 0 : next;
}

}  // namespace

std::size_t find_introduced_password(Scan& scan, Trigger trigger) {
  const auto quoted = read_quoted(scan, trigger.end);
  const bool is_sql = is_blank(scan.at(trigger.end - 1));
  if (is_sql && !quoted) return trigger.end;
  const Value password = quoted ? *quoted : read_bare(scan, trigger.end);
  if (!is_placeholder(scan.view(password.span))) scan.add(password.span, "password");
  return password.read_to;
}

std::size_t find_command_password(Scan& scan, Trigger trigger) {
  const PasswordCommand& command = password_commands[trigger.row];
  if (scan.view({trigger.begin, trigger.end}) != command.program) return trigger.begin;
  if (!scan.starts_word(trigger.begin)) return trigger.begin;
  std::size_t at = scan.skip(trigger.end - 1, is_base64url, 16);
  if (scan.has(at, ".exe")) at += 4;
  if (start_of_next_word(scan, at) == at) return trigger.end;

  while (!ends_command(scan, at = start_of_next_word(scan, at))) {
    const Value word = read_shell_word(scan, at);
    const std::string_view text = scan.view(word.span);
    // From here on, -p is a port or a folder's parents.
    if (is_listed(text, "ssh scp sftp rsync mkdir")) return at;
    // A string may be the rest of a line whose quotes we came in between, or a whole command.
    if (word.is_quoted && contains(text, command.program)) return at;
    at = word.read_to;
    const std::size_t start = start_of_password(scan, word, command);
    if (start == 0) continue;
    const Value password = read_shell_word(scan, start);
    const bool is_in_quoted_word = word.is_quoted && start < word.span.end;
    claim_password(scan, is_in_quoted_word ? Span{start, word.span.end} : password.span,
                   command.form);
    at = std::max(at, password.read_to);
    if (command.program == "sshpass") break;
  }
  return at;
}

}  // namespace annals::redact
