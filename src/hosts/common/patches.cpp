#include "hosts/common/patches.hpp"

#include <optional>

#include "base/text.hpp"

namespace annals::hosts {
namespace {

// Gives each line, and where it is with its line end.
void for_each_line(std::string_view text, TextRange range, const auto& visit) {
  text = text.substr(0, range.end);
  for (std::size_t begin = range.begin; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    visit(text.substr(begin, end - begin), TextRange{begin, std::min(end + 1, text.size())});
    begin = end + 1;
  }
}

std::optional<std::string> path_after(std::string_view heading, std::string_view line) {
  if (!line.starts_with(heading)) return std::nullopt;
  return std::string(trim(line.substr(heading.size())));
}

class PatchParser {
 public:
  explicit PatchParser(std::vector<FileEdit>& edits) : edits_(&edits) {}

  void read(std::string_view line, TextRange range) {
    if (line.starts_with("*** ")) {
      read_heading(line, range);
    } else if (line.starts_with("@@")) {
      is_in_hunk_ = false;
    } else if (is_in_hunk_) {
      edits_->back().after.end = range.end;
    } else if (!updated_path_.empty() && !line.empty()) {
      edits_->push_back({.path = updated_path_, .after = range, .is_hunk = true});
      is_in_hunk_ = true;
    }
  }

 private:
  void read_heading(std::string_view line, TextRange range) {
    is_in_hunk_ = false;
    if (line.starts_with("*** End of File")) return;
    const std::string previous = std::exchange(updated_path_, {});
    if (const auto added = path_after("*** Add File: ", line)) {
      edits_->push_back({.kind = FileEdit::Kind::write,
                         .path = *added,
                         .after = {range.end, range.end},
                         .is_hunk = true});
      is_in_hunk_ = true;
    } else if (const auto deleted = path_after("*** Delete File: ", line)) {
      edits_->push_back({.kind = FileEdit::Kind::remove, .path = *deleted});
    } else if (const auto updated = path_after("*** Update File: ", line)) {
      updated_path_ = *updated;
    } else if (const auto moved = path_after("*** Move to: ", line)) {
      // The hunks that follow change the file under its new name.
      edits_->push_back({.kind = FileEdit::Kind::move, .path = previous, .moved_to = *moved});
      updated_path_ = *moved;
    }
  }

  std::vector<FileEdit>* edits_;
  std::string updated_path_;
  bool is_in_hunk_ = false;  // Lines go on the last edit.
};

// A run of at least three of one of `signs`, and then `word`.
bool is_divider(std::string_view line, std::string_view signs, std::string_view word) {
  line = trim(line);
  const std::size_t run = std::min(line.find_first_not_of(signs), line.size());
  return run >= 3 && trim(line.substr(run)) == word;
}

}  // namespace

std::string patch_heading(std::string_view kind, std::string_view path) {
  if (is_one_of(kind, {"add", "create_file"})) return "*** Add File: " + std::string(path);
  return (kind.starts_with("delete") ? "*** Delete File: " : "*** Update File: ") +
         std::string(path);
}

void add_patch_edits(TextRange patch, Event& call) {
  if (!contains(patch.in(call.ranged_text()), "*** Begin Patch")) return;
  PatchParser parser(call.edits);
  for_each_line(call.ranged_text(), patch,
                [&parser](std::string_view line, TextRange range) { parser.read(line, range); });
}

void add_search_replace_edits(const std::string& path, TextRange blocks, Event& call) {
  FileEdit edit{.path = path};
  TextRange* side = nullptr;  // That is being read.
  for_each_line(call.ranged_text(), blocks, [&](std::string_view line, TextRange range) {
    if (side == nullptr && is_divider(line, "<-", "SEARCH")) {
      side = &(edit.before = {range.end, range.end});
    } else if (side == &edit.before && is_divider(line, "=", "")) {
      side = &(edit.after = {range.end, range.end});
    } else if (side == &edit.after && is_divider(line, ">+", "REPLACE")) {
      call.edits.push_back(edit);
      side = nullptr;
    } else if (side != nullptr) {
      side->end = range.end;
    }
  });
}

}  // namespace annals::hosts
