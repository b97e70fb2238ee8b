#include "shell/invocation.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::shell {
namespace {

constexpr int max_nested_scripts = 4;

// Each list is of words between spaces.
struct Wrapper {
  std::string_view programs;
  std::string_view verbs;         // One of them must follow the program, as "run" follows uv.
  std::string_view valued_flags;  // Each takes the next word.
  std::size_t operands = 0;       // Before the program, as the duration of `timeout`.
  bool runs_task = false;
};

constexpr std::string_view uv_flags =
    "--with --with-requirements --with-editable --python -p --project --directory --package "
    "--extra --group --only-group --env-file --from --index";
constexpr std::string_view npm_flags =
    "-p --package -w --workspace --prefix -C --dir -F --filter --cwd";

constexpr auto wrappers = std::to_array<Wrapper>({
    {.programs = "env cross-env", .valued_flags = "-u --unset -C --chdir"},
    {.programs = "time", .valued_flags = "-f --format -o --output"},
    {.programs = "sudo doas", .valued_flags = "-u --user -g --group -p --prompt -C -D -h -U"},
    {.programs = "command builtin exec nohup setsid", .valued_flags = "-a"},
    {.programs = "nice ionice stdbuf", .valued_flags = "-n -c -i -o -e"},
    {.programs = "timeout gtimeout", .valued_flags = "-k --kill-after -s --signal", .operands = 1},
    {.programs = "xargs", .valued_flags = "-I -n -P -L -d -a -s -E"},
    {.programs = "npx bunx pnpx", .valued_flags = npm_flags},
    {.programs = "npm pnpm yarn bun", .verbs = "exec dlx x", .valued_flags = npm_flags},
    {.programs = "npm pnpm yarn bun",
     .verbs = "run run-script",
     .valued_flags = npm_flags,
     .runs_task = true},
    {.programs = "uvx", .valued_flags = uv_flags},
    {.programs = "uv poetry pipenv pdm hatch pipx", .verbs = "run", .valued_flags = uv_flags},
    {.programs = "python python3", .verbs = "-m", .valued_flags = "-W -X"},
    {.programs = "rtk", .verbs = "test lint err proxy summary"},
    {.programs = "rtk"},
    {.programs = "bundle", .verbs = "exec"},
    {.programs = "mise", .verbs = "exec x", .valued_flags = "-C --cd -E --env -j --jobs"},
    {.programs = "mise",
     .verbs = "run r",
     .valued_flags = "-C --cd -E --env -j --jobs",
     .runs_task = true},
});

bool is_in_list(std::string_view word, std::string_view list) {
  for (std::size_t begin = 0; begin < list.size();) {
    const std::size_t end = std::min(list.find(' ', begin), list.size());
    if (list.substr(begin, end - begin) == word) return true;
    begin = end + 1;
  }
  return false;
}

// The position of the wrapped program among `words`, which start with the wrapper's name.
std::optional<std::size_t> wrapped_program(const Wrapper& wrapper, std::span<const Word> words) {
  const std::string_view name = file_name(words.front().text);
  if (!is_in_list(name, wrapper.programs)) return std::nullopt;
  bool needs_verb = !wrapper.verbs.empty();
  std::size_t operands = wrapper.operands;
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string& word = words[at].text;
    const bool is_setting = contains(word, "=") || (name == "mise" && contains(word, "@"));
    if (name == "command" && is_in_list(word, "-v -V")) break;  // It only looks the program up.
    if (needs_verb && is_in_list(word, wrapper.verbs)) {
      needs_verb = false;
    } else if (word.starts_with('-') || is_setting) {
      if (is_in_list(word, wrapper.valued_flags)) ++at;
    } else if (needs_verb) {
      break;
    } else if (operands > 0) {
      --operands;
    } else {
      return at;
    }
  }
  return std::nullopt;
}

// Of `bash -c SCRIPT`, or `sh -lc SCRIPT`.
const Word* inline_script(std::span<const Word> words) {
  if (!is_in_list(file_name(words.front().text), "bash sh zsh dash")) return nullptr;
  const auto flag = std::ranges::find_if(words, [](const Word& word) {
    return word.text.starts_with('-') && !word.text.starts_with("--") && word.text.ends_with('c');
  });
  return std::distance(flag, words.end()) < 2 ? nullptr : &*std::next(flag);
}

std::optional<std::string> folder_within(const std::optional<std::string>& outer,
                                         const std::optional<std::string>& inner) {
  if (!inner || inner->starts_with('/') || inner->starts_with('~')) return inner;
  if (!outer || inner->empty()) return outer;
  return (std::filesystem::path(*outer) / *inner).lexically_normal();
}

std::vector<Invocation> invocations_in(std::string_view line, int depth) {
  std::vector<Invocation> found;
  for (const Command& command : parse(line).commands) {
    const auto [words, is_task] = unwrap(command);
    if (words.empty()) continue;
    // xargs keeps the pipe for itself, and gives its program arguments that are not known.
    const bool reads_pipe = command.piped_from && file_name(command.words.front().text) != "xargs";
    if (const Word* script = depth < max_nested_scripts ? inline_script(words) : nullptr) {
      for (Invocation& inner : invocations_in(script->text, depth + 1)) {
        inner.reads_pipe = inner.reads_pipe || reads_pipe;
        inner.folder = folder_within(command.folder, inner.folder);
        found.push_back(std::move(inner));
      }
      continue;
    }
    Invocation& invocation = found.emplace_back(Invocation{
        .program = std::string(file_name(words.front().text)),
        .is_task = is_task,
        .reads_pipe = reads_pipe,
        .folder = command.folder,
    });
    for (const Word& word : words.subspan(1)) invocation.arguments.push_back(word.text);
  }
  return found;
}

}  // namespace

Unwrapped unwrap(const Command& command) {
  Unwrapped rest{.words = command.words};
  const auto peel = [&](const Wrapper& wrapper) {
    const std::optional<std::size_t> program = wrapped_program(wrapper, rest.words);
    if (program) rest = {.words = rest.words.subspan(*program), .is_task = wrapper.runs_task};
    return program.has_value();
  };
  while (!rest.words.empty() && !rest.is_task && std::ranges::any_of(wrappers, peel)) {
  }
  return rest;
}

std::vector<Invocation> invocations(std::string_view line) { return invocations_in(line, 0); }

}  // namespace annals::shell
