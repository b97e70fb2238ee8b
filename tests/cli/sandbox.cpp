#include "cli/sandbox.hpp"

#include <unistd.h>
#include <zstd.h>

#include <filesystem>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/index/word_index.hpp"

namespace annals::testing {
namespace {

std::string as_text(json::Value value) {
  return value.is_text() ? std::string(value.text()) : value.to_json();
}

}  // namespace

std::string Output::operator[](std::string_view member) const { return as_text(json[member]); }

Words Output::each(std::string_view list, std::string_view member) const {
  EXPECT_TRUE(json[list].is_array()) << list << " is missing from " << out << err;
  Words values;
  for (const json::Value item : json[list].items()) values.push_back(as_text(item[member]));
  return values;
}

Sandbox::Sandbox()
    : folder(project()),
      variables{"HOME=" + path("home"), "TMPDIR=" + root(),
                "PATH=" + std::string(Environment::of_process().get("PATH"))} {
  make_private_folder(project());
  if (!is_on_server()) return;
  server = std::make_unique<bench::ScratchPostgres>(Words{"fsync=off"});
  server->add_role("member");
  ask({"team", "init", "--db", server->url()});
  // The board's tests move between worktrees, all of one workspace.
  variables.insert(variables.end(),
                   {"ANNALS_DB=" + server->url("member"), "ANNALS_TEAM_WORKSPACE=shop"});
  ask({"team", "grant", "member", "--write", "--db", server->url()});
}

std::string Sandbox::save(const ClaudeLog& log) {
  return write("home/.claude/projects/p/" + log.id() + ".jsonl", log.text());
}

void Sandbox::configure(std::string_view toml) { write("home/.config/annals/config.toml", toml); }

Command Sandbox::command(const Words& arguments) const {
  Command command{arguments, Environment(variables), folder};
  command.words.insert(command.words.begin(), ANNALS_PROGRAM);
  return command;
}

Output Sandbox::execute(Command command) {
  command.output_path = write("out", "");
  command.error_path = write("err", "");
  Output output{Process(command).wait().status, read_whole(path("out")), read_whole(path("err"))};
  output.json = output.parser->parse(output.out).root;
  return output;
}

Output Sandbox::ask(Words arguments) {
  arguments.insert(arguments.begin(), "--json");
  Output output = run(arguments);
  EXPECT_EQ(output.status, 0) << output.out << output.err;
  return output;
}

Words Sandbox::find(Words arguments) {
  arguments.insert(arguments.begin(), "search");
  const Output output = ask(arguments);
  Words places = output.each("hits", "session");
  const Words seqs = output.each("hits", "seq");
  for (std::size_t i = 0; i < places.size(); ++i) places[i] += ":" + seqs[i];
  return places;
}

Output Sandbox::run_unprivileged(const Words& arguments) {
  if (geteuid() != 0) return run(arguments);
  Command dropped = command(arguments);
  // The build folder may be closed to others.
  const std::string_view build = parent_folder(parent_folder(ANNALS_PROGRAM));
  for (const char* program : {"bin/annals", "libexec/annals/annals-network"}) {
    std::filesystem::create_directories(parent_folder(path(program)));
    std::filesystem::copy_file(std::string(build) + "/" + program, path(program),
                               std::filesystem::copy_options::skip_existing);
  }
  dropped.words[0] = path("bin/annals");
  EXPECT_EQ(execute({{"chown", "-R", "65534", root()}}).status, 0);
  dropped.words.insert(dropped.words.begin(),
                       {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  return execute(dropped);
}

Output Sandbox::run_on_terminal(const Words& arguments, std::string_view typed) {
  Command wrapped = command(arguments);
  wrapped.words.insert(wrapped.words.begin(),
                       {"python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"});
  wrapped.input_path = write("typed", typed);
  return execute(wrapped);
}

void Sandbox::git(const std::string& in_folder, Words arguments) {
  make_private_folder(in_folder);
  arguments.insert(arguments.begin(),
                   {"git", "-c", "user.name=test", "-c", "user.email=test@example.com"});
  const Output output = execute({arguments, Environment(variables), in_folder});
  ASSERT_EQ(output.status, 0) << output.err;
}

std::string Sandbox::store_contents(const Words& watched_words) const {
  std::string contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(store())) {
    if (entry.is_regular_file()) contents += read_whole(entry.path());
  }
  // A small frame that was deleted may still lie whole in a free page.
  const std::string raw = contents;
  std::string plain(std::size_t{1} << 20, '\0');
  const auto add_frame = [&](std::string_view bytes) {
    const std::size_t frame = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
    if (ZSTD_isError(frame) != 0) return;
    const std::size_t size = ZSTD_decompress(plain.data(), plain.size(), bytes.data(), frame);
    if (ZSTD_isError(size) == 0) contents.append(plain, 0, size);
  };
  for (std::size_t at = 0; (at = raw.find("\x28\xB5\x2F\xFD", at)) != std::string::npos; ++at) {
    add_frame(std::string_view(raw).substr(at));
  }
  history::Store opened(store(), {});
  for (db::Rows rows = opened.db().query("SELECT body FROM block_bodies"); rows.next();)
    add_frame(rows.bytes(0));
  // The index keeps only a word's hash, which could still confirm a guess.
  history::Vocabulary vocabulary;
  for (const std::string& word : watched_words) {
    if (!history::postings_of(opened, vocabulary.term_of_whole(word)).empty()) contents += word;
  }
  return contents;
}

}  // namespace annals::testing
