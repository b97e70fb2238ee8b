// Reads commands: lists, pipelines, compound commands and redirections.
#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "shell/parser.hpp"

namespace annals::shell {
namespace {

constexpr std::size_t max_folder_bytes = 1024;

bool is_name_byte(char c) { return is_alnum(c) || c == '_'; }

// NAME=, NAME+= or NAME[INDEX]=, as it was written.
bool is_assignment(std::string_view word) {
  const auto* name_end = std::ranges::find_if_not(word, is_name_byte);
  if (name_end == word.begin() || is_digit(word.front())) return false;
  const std::string_view rest(name_end, word.end());
  return rest.starts_with('=') || rest.starts_with("+=") ||
         (rest.starts_with('[') && (contains(rest, "]=") || contains(rest, "]+=")));
}

// Of the number, or the "{variable}", that may stand before a redirection's operator.
std::size_t descriptor_size(std::string_view text) {
  if (!text.starts_with('{')) return std::ranges::find_if_not(text, is_digit) - text.begin();
  const auto* close = std::find_if_not(text.begin() + 1, text.end(), is_name_byte);
  return close != text.end() && *close == '}' ? close + 1 - text.begin() : 0;
}

std::optional<std::string> folder_after(const std::optional<std::string>& folder,
                                        const Word& step) {
  if (step.expands || step.text == "-" || step.text.size() > max_folder_bytes) return std::nullopt;
  const bool is_absolute = step.text.starts_with('/') || step.text.starts_with('~');
  if (!is_absolute && (!folder || folder->size() > max_folder_bytes)) return std::nullopt;
  const std::filesystem::path start = is_absolute ? "" : *folder;
  std::string path = (start / step.text).lexically_normal();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  // Above the home folder, the "~" itself would be lost.
  const bool was_home = start.native().starts_with('~') || step.text.starts_with('~');
  if (was_home && !path.starts_with('~')) return std::nullopt;
  return path == "." ? "" : path;
}

}  // namespace

Script parse(std::string_view source) { return Parser(source, 0).read_script(); }

Script Parser::read_script() {
  read_to_end();
  if (!documents_.empty()) script_.is_well_formed = false;
  return std::move(script_);
}

bool Parser::sees_keyword(std::string_view keyword) const {
  return sees(keyword) && ends_word(at_ + keyword.size());
}

bool Parser::take_keyword(std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(
      keywords, [&](std::string_view keyword) { return sees_keyword(keyword) && take(keyword); });
}

bool Parser::sees_closer() const {
  return peek() == ')' || sees(";;") || sees(";&") || sees_keyword("}") || sees_keyword("fi") ||
         sees_keyword("done") || sees_keyword("esac");
}

// And a comment, up to its line end.
void Parser::skip_blanks() {
  while (!at_end()) {
    if (peek() == '#') {
      at_ = std::min(source_.find('\n', at_), source_.size());
    } else if (is_space(peek()) && peek() != '\n') {
      advance();
    } else if (!take("\\\n") && !take("\\\r\n")) {
      return;
    }
  }
}

void Parser::skip_blank_lines() {
  for (skip_blanks(); take("\n"); skip_blanks()) read_documents();
}

void Parser::read_to_end() {
  for (read_list(); !at_end(); read_list()) {
    script_.is_well_formed = false;  // Something is closed that was never opened.
    if (ends_word(at_)) advance();
    while (!ends_word(at_)) advance();
  }
}

// Up to whatever closes a compound command. Which branch runs is not known, so all are listed.
void Parser::read_list() {
  const Level level(*this);
  for (skip_blank_lines(); !at_end() && !sees_closer(); skip_blank_lines()) {
    const bool is_separator = !sees("&>") && (take("&&") || take("||") || take(";") || take("&"));
    if (is_separator || take_keyword({"then", "else", "elif", "do"})) continue;
    const std::size_t begin = at_;
    read_pipeline();
    if (at_ > begin) continue;
    script_.is_well_formed = false;
    advance();
  }
}

void Parser::read_pipeline() {
  std::vector<Command>& commands = script_.commands;
  const std::optional<std::string> folder = folder_;
  std::optional<std::size_t> source;
  while (true) {
    const std::size_t first = commands.size();
    read_command();
    skip_blanks();
    const bool goes_on = !sees("||") && (take("|&") || take("|"));
    for (std::size_t at = first; at < commands.size(); ++at) {
      if (!commands[at].piped_from) commands[at].piped_from = source;
      commands[at].is_captured = commands[at].is_captured || goes_on;
    }
    // Each part of a pipeline is a subshell, whose `cd` ends with it.
    if (goes_on || source) folder_ = folder;
    if (!goes_on) return;
    if (commands.size() > first) source = commands.size() - 1;
    skip_blank_lines();
  }
}

void Parser::read_command() {
  while (take_keyword({"!"})) skip_blanks();
  // Before a simple command, `time` is left in its words, like any other wrapper.
  if (sees("time (") || sees("time {") || sees("time for ") || sees("time while ")) take("time ");
  if (take_keyword({"function"})) {
    skip_blanks();
    std::ignore = read_word();
    skip_blanks();
    take("()");
    skip_blank_lines();
  }
  if (!read_compound()) {
    read_simple_command();
    return;
  }
  Command redirected;
  for (skip_blanks(); read_redirection(redirected);) skip_blanks();
  add(std::move(redirected));
}

bool Parser::read_compound() {
  if (sees_arithmetic()) {
    skip_enclosed('(', ')');
  } else if (take("(")) {
    const std::optional<std::string> folder = folder_;
    read_list();
    folder_ = folder;
    expect(")");
  } else if (take_keyword({"{"})) {
    read_list();
    expect("}");
  } else if (take_keyword({"if"})) {
    read_list();
    expect("fi");
  } else if (take_keyword({"while", "until"})) {
    read_list();
    expect("done");
  } else if (take_keyword({"for", "select"})) {
    read_loop_head();
    read_list();
    expect("done");
  } else if (take_keyword({"case"})) {
    read_case();
  } else if (take_keyword({"[["})) {
    read_condition();
  } else {
    return false;
  }
  return true;
}

// "NAME in WORDS", "NAME", or "((START; TEST; STEP))".
void Parser::read_loop_head() {
  skip_blanks();
  if (peek() == '(') {
    skip_enclosed('(', ')');
    return;
  }
  std::ignore = read_word();
  skip_blank_lines();
  if (!take_keyword({"in"})) return;
  for (skip_blanks(); !ends_word(at_); skip_blanks()) std::ignore = read_word();
}

void Parser::read_case() {
  skip_blanks();
  std::ignore = read_word();
  skip_blank_lines();
  expect("in");
  for (skip_blank_lines(); !at_end() && !sees_keyword("esac"); skip_blank_lines()) {
    take("(");
    for (skip_blanks(); take("|") || !ends_word(at_); skip_blanks()) std::ignore = read_word();
    if (!take(")")) break;
    read_list();
    if (!take(";;&") && !take(";;") && !take(";&")) break;
  }
  expect("esac");
}

// Between [[ and ]], the operators compare and join; they redirect nothing.
void Parser::read_condition() {
  for (skip_blank_lines(); !at_end() && !sees_keyword("]]"); skip_blank_lines()) {
    if (ends_word(at_)) {
      advance();
    } else {
      std::ignore = read_word();
    }
  }
  expect("]]");
}

void Parser::read_simple_command() {
  Command command;
  for (skip_blanks(); !at_end(); skip_blanks()) {
    if (read_redirection(command)) continue;
    Word word = read_word();
    if (word.begin == word.end) break;
    const bool assigns =
        command.words.empty() && is_assignment(source_.substr(word.begin, word.end - word.begin));
    (assigns ? command.assignments : command.words).push_back(std::move(word));
  }
  // A function's name. Its body is the next command of the list.
  if (command.words.size() == 1 && (take("()") || take("( )"))) return;
  if (peek() == '(') script_.is_well_formed = false;
  add(std::move(command));
}

bool Parser::read_redirection(Command& command) {
  const std::size_t size = descriptor_size(source_.substr(at_));
  const std::string_view rest = source_.substr(at_ + size);
  if (rest.starts_with("<(") || rest.starts_with(">(")) return false;
  if (size > 0 && rest.starts_with('&')) return false;
  // The longest first.
  for (const std::string_view op :
       {"<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "&>", "<>", ">|", "<", ">"}) {
    if (!rest.starts_with(op)) continue;
    Redirection redirection{.descriptor = std::string(source_.substr(at_, size)),
                            .op = std::string(op)};
    advance(size + op.size());
    skip_blanks();
    redirection.target = read_word();
    const Word& target = redirection.target;
    if (target.begin == target.end) {
      script_.is_well_formed = false;
    } else if (op == "<<" || op == "<<-") {
      documents_.push_back({.begin = target.begin,
                            .delimiter = target.text,
                            .strips_tabs = op == "<<-",
                            .is_literal = target.is_quoted});
    }
    command.redirections.push_back(std::move(redirection));
    return true;
  }
  return false;
}

void Parser::add(Command command) {
  if (command.words.empty() && command.assignments.empty() && command.redirections.empty()) return;
  command.folder = folder_;
  change_folder(command);
  // The newest pending here-documents are this command's.
  if (!command.redirections.empty()) {
    const std::size_t begin = command.redirections.front().target.begin;
    for (auto last = documents_.rbegin(); last != documents_.rend() && last->begin >= begin; ++last)
      last->command = last->command.value_or(script_.commands.size());
  }
  script_.commands.push_back(std::move(command));
}

void Parser::change_folder(const Command& command) {
  if (command.words.empty()) return;
  const std::string& program = command.words.front().text;
  if (program == "popd") folder_.reset();
  if (program != "cd" && program != "pushd") return;
  const Word& last = command.words.back();
  const bool names_folder =
      command.words.size() > 1 && (last.text == "-" || !last.text.starts_with('-'));
  folder_ = folder_after(folder_, names_folder ? last : Word{.text = "~"});
}

}  // namespace annals::shell
