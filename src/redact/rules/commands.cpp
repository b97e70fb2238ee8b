#include "redact/rules/commands.hpp"

#include <span>

#include "redact/names.hpp"
#include "redact/rules/command_text.hpp"
#include "redact/rules/rules.hpp"
#include "redact/shapes.hpp"
#include "redact/values.hpp"
#include "shell/script.hpp"

namespace annals::redact {
namespace {

using shell::Word;
using Words = std::span<const Word>;

constexpr std::size_t longest_command = 4096;
// How far before a program the `echo` that feeds it is looked for.
constexpr std::size_t longest_producer = 256;
// Commands in strings in commands: ssh host "sh -c 'mysql …'".
constexpr int most_nesting = 2;

bool is_option(const Word& word) { return word.text.starts_with('-'); }

// The program's name may be the argument of another: `docker run --name mysql -p3306:3306`,
// `find /var/lib/mysql -print`.
bool is_other_option(std::string_view value, SecretPlace place) {
  const auto is_port_byte = [](char c) { return is_digit(c) || c == ':' || c == '.'; };
  if (contains(value, ":") && std::ranges::all_of(value, is_port_byte)) return true;
  return place == SecretPlace::attached &&
         is_listed(value, "rint rint0 rintf rune ath erm thread ipe edantic");
}

// The words after the row's own, if `words` start with those.
std::optional<Words> arguments_of(const SecretCommand& row, Words words) {
  std::size_t count = 0;
  for (const std::string_view wanted : split(trim(row.words), ' ')) {
    if (count == words.size()) return std::nullopt;
    std::string_view word = words[count].text;
    if (wanted == "-") break;
    if (count == 0) word.remove_prefix(word.rfind('/') + 1);
    if (count == 0 ? !word.starts_with(wanted) : word != wanted) return std::nullopt;
    ++count;
  }
  return words.subspan(count);
}

// Claims what one row says is secret in one command line.
class SecretArguments {
 public:
  SecretArguments(Scan& scan, const SecretCommand& row, const CommandText& line)
      : scan_(scan), row_(row), line_(line) {}

  void claim_in(const shell::Script& script, const shell::Command& command, Words arguments) {
    switch (row_.place) {
      case SecretPlace::attached:
      case SecretPlace::after_flag:
      case SecretPlace::after_user:
        claim_after_flags(arguments);
        break;
      case SecretPlace::input:
        claim_input(script, command);
        break;
      default:
        // <name> in a usage line reads as a redirection, and shifts the operands.
        if (std::ranges::count(command.redirections, "<", &shell::Redirection::op) == 0) {
          claim_operands(arguments);
        }
    }
  }

 private:
  // Of byte `offset` of a word's text, or an earlier one. A quote before it may be syntax or text.
  [[nodiscard]] std::size_t place_in_line(const Word& word, std::size_t offset) const {
    std::size_t place = word.begin;
    for (std::size_t found = 0; found < offset && place < word.end; ++place) {
      if (line_.text[place] == word.text[found]) ++found;
    }
    // An escape may stand for a byte that the line does not have.
    return word.end - place >= word.text.size() - offset ? place : word.begin;
  }

  // Claims `word` from byte `from` of its text on, without its quotes.
  void claim(const Word& word, std::size_t from, std::string_view kind = {},
             std::size_t dropped_at_end = 0) {
    if (from + dropped_at_end >= word.text.size()) return;
    const std::string_view secret =
        std::string_view(word.text).substr(from, word.text.size() - from - dropped_at_end);
    const bool is_read_elsewhere = word.expands && contains(secret, "$(");
    const bool is_nested_command =
        secret.starts_with(row_.words) && secret.substr(row_.words.size()).starts_with(' ');
    if (is_placeholder(secret) || is_read_elsewhere || is_nested_command ||
        is_path_or_url(secret) || is_other_option(secret, row_.place) || is_prose_word(secret) ||
        secret == "-" || (is_constant_or_error_code(secret) && has_secret_noun(secret))) {
      return;
    }
    TextRange span{place_in_line(word, from), word.end};
    while (span.begin < span.end && is_quote(line_.text[span.begin])) ++span.begin;
    if (word.is_quoted && is_quote(line_.text[span.end - 1])) --span.end;
    if (span.begin + dropped_at_end >= span.end) return;
    span.end -= dropped_at_end;
    scan_.add(line_.origin_of(span), kind.empty() ? row_.kind : kind);
  }

  void claim_flag_value(const Word& word, std::size_t from) {
    if (row_.place == SecretPlace::after_user) {
      const std::size_t separator = word.text.find_first_of(":%,", from);
      if (separator == std::string::npos) return;
      from = separator + 1;
    }
    claim(word, from);
  }

  // The length of the row's flag at the start of `word`, or zero.
  [[nodiscard]] std::size_t flag_length(std::string_view word) const {
    for (const std::string_view flag : split(row_.flags, ' ')) {
      if (word.substr(0, word.find('=')) == flag) return flag.size();
      // OpenSSL's long options have one dash: -key is not -k.
      if (flag.size() == 2 && word.starts_with(flag) && row_.words != "openssl") return 2;
    }
    // As in `curl -su user:password`.
    const bool is_bundled = row_.place == SecretPlace::after_user && word.size() <= 6 &&
                            word.starts_with('-') && !word.starts_with("--") && word.back() == 'u';
    return is_bundled ? word.size() : 0;
  }

  [[nodiscard]] bool are_adjacent(const Word& first, const Word& second) const {
    return trim(TextRange{first.end, second.begin}.in(line_.text)).empty();
  }

  void claim_after_flags(Words words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Word& word = words[i];
      // From here on, -p is a port or a folder's parents.
      if (is_listed(word.text, "ssh scp sftp rsync mkdir")) return;
      const std::size_t length = flag_length(word.text);
      if (length == 0) continue;
      if (length < word.text.size()) {
        claim_flag_value(word, word.text[length] == '=' ? length + 1 : length);
      } else if (row_.place != SecretPlace::attached && i + 1 < words.size() &&
                 !is_option(words[i + 1]) && are_adjacent(word, words[i + 1])) {
        claim_flag_value(words[++i], 0);
      }
      // The rest is the command that sshpass starts.
      if (row_.words == "sshpass") return;
    }
  }

  // A sentence may follow a command's name as well as operands do.
  void claim_unless_prose(const Word& word, std::size_t operands, std::size_t expected) {
    const Shape shape = shape_of(word.text);
    if (shape == Shape::harmless || contains(word.text, "method=")) return;
    const bool may_be_a_word = row_.kind == "password" && (word.is_quoted || operands == expected);
    if (shape >= Shape::number || may_be_a_word) claim(word, 0);
  }

  void claim_named_value(const Word& name, const Word& value) {
    const NameMeaning meaning = meaning_of_name(name.text);
    if (meaning.secrecy == Secrecy::none || is_option(value)) return;
    const Shape shape = shape_of(value.text);
    if (meaning.secrecy == Secrecy::certain ? shape != Shape::harmless
                                            : shape == Shape::generated) {
      claim(value, 0, meaning.kind);
    }
  }

  // In a store of secrets, only what is plainly something else is kept.
  void claim_pair(const Word& word) {
    const std::size_t name = word.text.starts_with("--from-literal=") ? word.text.find('=') + 1 : 0;
    const std::size_t sign = word.text.find('=', name);
    if (sign == std::string::npos || word.text[name] == '-') return;
    const std::string_view text = word.text;
    const std::string_view value = text.substr(sign + 1);
    const std::string_view key = text.substr(name, sign - name);
    if (shape_of(value) == Shape::harmless || value.starts_with('@') || is_public_field(key))
      return;
    claim(word, sign + 1);
  }

  void claim_login(const Word& word) {
    const std::size_t slash = word.text.find('/');
    if (slash == 0 || slash == std::string::npos || word.text.starts_with('@')) return;
    const std::size_t host = std::min(word.text.rfind('@'), word.text.size());
    if (host > slash) claim(word, slash + 1, {}, word.text.size() - host);
  }

  void claim_operands(Words words) {
    std::vector<const Word*> operands;
    bool has_flag = false;
    for (const Word& word : words) {
      if (row_.place == SecretPlace::in_pairs) claim_pair(word);
      if (!is_option(word)) operands.push_back(&word);
      has_flag = has_flag || (is_option(word) && contains(word.text, row_.flags));
    }
    if (operands.empty()) return;
    if (row_.place == SecretPlace::first) claim_unless_prose(*operands[0], operands.size(), 0);
    if (row_.place == SecretPlace::in_login) claim_login(*operands[0]);
    if (operands.size() < 2) return;
    if (row_.place == SecretPlace::second) claim_unless_prose(*operands[1], operands.size(), 2);
    if (row_.place == SecretPlace::last && has_flag) claim(*operands.back(), 0);
    if (row_.place == SecretPlace::after_name) claim_named_value(*operands[0], *operands[1]);
  }

  void claim_input_word(const Word& word) {
    // chpasswd reads user:password, and printf is given its line break.
    const std::size_t from = row_.words == "chpasswd" ? word.text.find(':') + 1 : 0;
    std::size_t line_end = word.text.ends_with('\n') ? 1 : 0;
    if (word.text.ends_with("\\n")) line_end = 2;
    claim(word, from, {}, line_end);
  }

  void claim_input(const shell::Script& script, const shell::Command& command) {
    for (const shell::Redirection& redirection : command.redirections) {
      if (redirection.op == "<<<") claim_input_word(redirection.target);
      if (!redirection.document.text.empty()) claim_input_word(redirection.document);
    }
    if (!command.piped_from) return;
    const Words producer = script.commands[*command.piped_from].words;
    if (producer.empty() || !is_listed(producer[0].text, "echo printf")) return;
    for (const Word& word : producer.subspan(1)) {
      const bool is_format = producer[0].text == "printf" && contains(word.text, "%s");
      if (!is_format && !is_listed(word.text, "-n -e -ne -en -- y yes")) claim_input_word(word);
    }
  }

  Scan& scan_;
  const SecretCommand& row_;
  const CommandText& line_;
};

// Where the `echo` or `printf` starts that may be piped to what is at `offset`.
std::optional<std::size_t> start_of_producer(const Scan& scan, std::size_t offset) {
  const std::size_t begin = offset - std::min(offset, longest_producer);
  const std::string_view before = scan.view({begin, offset});
  const std::string_view before_pipe = before.substr(0, before.rfind('|') + 1);
  std::optional<std::size_t> start;
  for (const std::string_view producer : {"echo ", "printf "}) {
    const std::size_t at = before_pipe.rfind(producer);
    if (at != std::string_view::npos) start = std::max(start.value_or(0), begin + at);
  }
  return start;
}

void claim_in_line(Scan& scan, const SecretCommand& row, const CommandText& line, int depth) {
  const shell::Script script = shell::parse(line.text);
  for (const shell::Command& command : script.commands) {
    bool is_found = false;
    for (Words words = command.words; !words.empty(); words = words.subspan(1)) {
      const Word& word = words.front();
      const std::string_view written = TextRange{word.begin, word.end}.in(line.text);
      const std::size_t inner = word.is_quoted ? written.find(row.words) : std::string_view::npos;
      if (inner != std::string_view::npos && depth < most_nesting) {
        const TextRange room = line.origin_of({word.begin + inner, word.end});
        claim_in_line(scan, row, cut_out_command(scan, room), depth + 1);
      }
      const auto arguments = is_found ? std::nullopt : arguments_of(row, words);
      if (arguments) SecretArguments(scan, row, line).claim_in(script, command, *arguments);
      is_found = is_found || arguments;
    }
  }
}

}  // namespace

std::size_t find_command_secret(Scan& scan, Trigger trigger) {
  const SecretCommand& row = secret_commands[trigger.row];
  if (scan.view({trigger.begin, trigger.end}) != row.words) return trigger.begin;
  if (!scan.starts_word(trigger.begin)) return trigger.begin;
  const std::size_t name_end =
      scan.skip_one_of(scan.skip(trigger.begin, is_base64url, 32), {".exe"});
  const bool has_arguments = is_one_of(scan.at(name_end), " \t\"'\\");
  if (!has_arguments && row.place != SecretPlace::input) return trigger.end;

  const std::size_t end = std::min(scan.text.size(), trigger.begin + longest_command);
  const auto producer =
      row.place == SecretPlace::input ? start_of_producer(scan, trigger.begin) : std::nullopt;
  CommandText line = producer ? cut_out_command(scan, {*producer, end}) : CommandText{};
  if (line.read_to < trigger.end) line = cut_out_command(scan, {trigger.begin, end});
  claim_in_line(scan, row, line, 0);
  return line.read_to;
}

}  // namespace annals::redact
