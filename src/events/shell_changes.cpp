// changes_of_command()
#include <algorithm>
#include <array>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/change_texts.hpp"
#include "events/changes.hpp"
#include "shell/invocation.hpp"

namespace annals {
namespace {

// Bounds the work for a script with many substitutions that is applied to many files.
constexpr std::size_t max_changes_of_a_line = 400;
constexpr int max_shell_nesting = 3;

class ChangeReader {
 public:
  ChangeReader(std::string_view line, int depth) : script_(shell::parse(line)), depth_(depth) {}

  std::vector<FileChange> read() {
    for (const shell::Command& command : script_.commands) {
      command_ = &command;
      before_last_command_ = changes_.size();
      words_ = shell::unwrap(command).words;
      if (!words_.empty()) read_command(command);
    }
    return changes_;
  }

  [[nodiscard]] bool ended_with_a_change() const { return changes_.size() > before_last_command_; }

 private:
  using Words = std::vector<const shell::Word*>;

  void read_command(const shell::Command& command) {
    const std::string_view program = file_name(words_.front().text);
    read_redirections();
    if (program == "tee") read_tee();
    if (is_one_of(program, {"sed", "gsed", "perl"})) read_editing_in_place();
    if (program == "patch" || is_git("apply")) add_all(changes_in_diff(input_of(command)));
    if (program == "mv" || is_git("mv")) read_move(operands(program == "mv" ? 1 : 2));
    if (program == "cp") read_copy_from_outside(operands(1));
    if (program == "rm" || is_git("rm")) read_removal(operands(program == "rm" ? 1 : 2));
    if (program.starts_with("python") || is_one_of(program, {"node", "ruby", "bun"}))
      add_all(changes_in_program(inline_script()));
    if (is_one_of(program, {"bash", "sh", "zsh"}) && depth_ < max_shell_nesting)
      add_all(ChangeReader(inline_script(), depth_ + 1).read());
  }

  [[nodiscard]] bool is_git(std::string_view verb) const {
    return words_.size() > 1 && words_[0].text == "git" && words_[1].text == verb;
  }

  [[nodiscard]] Words operands(std::size_t first) const {
    Words found;
    for (const shell::Word& word : words_.subspan(first)) {
      if (!word.text.starts_with('-')) found.push_back(&word);
    }
    return found;
  }

  // What the command prints, where its own text says so.
  [[nodiscard]] static std::string output_of(const shell::Command& command) {
    if (command.words.empty()) return {};
    const std::string& program = command.words.front().text;
    if (program == "cat") return document_of(command);
    if (program != "echo" && program != "printf") return {};
    std::vector<std::string> pieces;
    bool has_escapes = program == "printf";
    for (const shell::Word& word : std::span(command.words).subspan(1)) {
      const bool is_flag = is_one_of(word.text, {"-e", "-n", "-ne", "-en", "--"});
      has_escapes = has_escapes || (is_flag && contains(word.text, "e"));
      if (is_flag || (program == "printf" && word.text.starts_with("%s"))) continue;
      pieces.push_back(has_escapes ? without_backslashes(word.text) : word.text);
    }
    return join(pieces, program == "echo" ? " " : "\n");
  }

  [[nodiscard]] static std::string document_of(const shell::Command& command) {
    for (const shell::Redirection& redirection : command.redirections) {
      if (redirection.op == "<<<") return redirection.target.text;
      if (redirection.op.starts_with("<<")) return redirection.document.text;
    }
    return {};
  }

  [[nodiscard]] std::string input_of(const shell::Command& command) const {
    return command.piped_from ? output_of(script_.commands[*command.piped_from])
                              : document_of(command);
  }

  [[nodiscard]] std::string inline_script() const {
    for (std::size_t at = 1; at + 1 < words_.size(); ++at) {
      if (is_one_of(words_[at].text, {"-c", "-lc", "-e"})) return words_[at + 1].text;
    }
    return input_of(*command_);
  }

  [[nodiscard]] std::string after_cd(const std::string& path) const {
    if (path.empty() || starts_with_one_of(path, {"/", "~"})) return path;
    if (!command_->folder) return {};
    return command_->folder->empty() ? path : *command_->folder + "/" + path;
  }

  static std::string path_in(const shell::Word& word) {
    return word.expands || contains(word.text, "*") ? "" : word.text;
  }

  void add(FileChange change) {
    if (change.path.starts_with("/dev/") || changes_.size() == max_changes_of_a_line) return;
    change.path = after_cd(change.path);
    change.moved_to = after_cd(change.moved_to);
    if (!change.path.empty() || !change.after.empty()) changes_.push_back(std::move(change));
  }

  void add_all(std::vector<FileChange> changes) {
    for (FileChange& change : changes) add(std::move(change));
  }

  void add_text(const shell::Word& file, const std::string& text, bool appends) {
    if (text.empty()) return;
    add({.kind = appends ? FileChange::Kind::replace : FileChange::Kind::write,
         .path = path_in(file),
         .after = text});
  }

  void read_redirections() {
    for (const shell::Redirection& redirection : command_->redirections) {
      if (is_one_of(redirection.op, {">", ">>", ">|"}) &&
          is_one_of(redirection.descriptor, {"", "1"}))
        add_text(redirection.target, output_of(*command_), redirection.op == ">>");
    }
  }

  void read_tee() {
    const bool appends = std::ranges::count(words_, "-a", &shell::Word::text) > 0;
    for (const shell::Word* file : operands(1)) add_text(*file, input_of(*command_), appends);
  }

  void read_editing_in_place() {
    bool is_in_place = false;
    std::vector<std::string> scripts;
    Words files;
    for (std::size_t at = 1; at < words_.size(); ++at) {
      const std::string& word = words_[at].text;
      if (word.empty()) continue;  // The backup's suffix, which BSD's sed requires.
      if (!word.starts_with('-')) {
        files.push_back(&words_[at]);
        continue;
      }
      const bool is_long = word.starts_with("--");
      is_in_place = is_in_place || (is_long ? word.starts_with("--in-place") : contains(word, "i"));
      if (!is_long && word.ends_with('e') && at + 1 < words_.size())
        scripts.push_back(words_[++at].text);
    }
    if (!is_in_place || files.empty()) return;
    if (scripts.empty()) {
      scripts.push_back(files.front()->text);
      files.erase(files.begin());
    }
    std::vector<FileChange> changes = changes_in_sed_script(join(scripts, "\n"));
    if (changes.empty())
      changes.emplace_back();  // It changed the file, in a way that is not known.
    for (const shell::Word* file : files) {
      for (FileChange& change : changes) change.path = path_in(*file);
      add_all(changes);
    }
  }

  void read_move(const Words& files) {
    if (files.size() != 2 || path_in(*files[1]).empty()) return;
    std::string target = files[1]->text;
    if (target.ends_with('/')) target += file_name(files[0]->text);
    add({.kind = FileChange::Kind::move, .path = path_in(*files[0]), .moved_to = target});
  }

  // A draft that is written to a temporary file, and then put in place.
  void read_copy_from_outside(const Words& files) {
    if (!files.empty() && files.front()->text.starts_with('/')) read_move(files);
  }

  void read_removal(const Words& files) {
    for (const shell::Word* file : files)
      add({.kind = FileChange::Kind::remove, .path = path_in(*file)});
  }

  shell::Script script_;
  int depth_;
  const shell::Command* command_ = nullptr;
  std::span<const shell::Word> words_;  // Of that command, without its wrappers.
  std::vector<FileChange> changes_;
  std::size_t before_last_command_ = 0;  // How many of them.
};

}  // namespace

std::vector<FileChange> changes_of_command(std::string_view line) {
  // Parsing is skipped for the many lines that cannot change a file.
  constexpr std::array signs{">",   "<<",  "tee ", "sed ",  "perl ",
                             "mv ", "cp ", "rm ",  "write", "File"};
  if (std::ranges::none_of(signs, [&](const char* sign) { return contains(line, sign); }))
    return {};
  return ChangeReader(line, 0).read();
}

bool ends_with_a_change(std::string_view line) {
  ChangeReader reader(line, 0);
  reader.read();
  return reader.ended_with_a_change();
}

}  // namespace annals
