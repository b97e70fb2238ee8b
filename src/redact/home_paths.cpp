#include "redact/home_paths.hpp"

#include <optional>

#include "redact/scan.hpp"

namespace annals::redact {
namespace {

bool is_slash(char c) { return c == '/' || c == '\\'; }

// Whether the separator at `offset` is the root of a path, or of a disk mounted under one.
bool is_path_root(const Scan& scan, std::size_t offset) {
  const char before = scan.at(offset - 1);
  if (before == ':')
    return !scan.has(offset, "//") || scan.follows(offset, "file:") || scan.has(offset, "///") ||
           !is_alpha(scan.at(offset - 3));
  if (!is_base64url(before)) return !is_one_of(before, ".~*}#");
  if (scan.starts_word(offset)) return true;
  const std::size_t word = scan.skip_back(offset, is_base64url);
  // A compiler's -I/home/NAME.
  if (offset - word == 2 && scan.at(word) == '-') return true;
  if (scan.at(word - 1) != '/') return false;
  const std::string_view mount = scan.view({word, offset});
  const bool is_at_top = !is_base64url(scan.at(word - 2)) && scan.at(word - 2) != '/';
  if (mount.size() == 1) return is_at_top || scan.follows(word, "/mnt/");
  return (is_at_top && is_listed(mount, "var usr export")) || scan.follows(offset, "/Volumes/Data");
}

std::size_t end_of_user_name(const Scan& scan, std::size_t begin, bool may_hold_space) {
  const auto is_name_byte = [](char c) { return is_base64url(c) || c == '.' || c == '@'; };
  const auto is_wide_byte = [&](char c) { return is_name_byte(c) || !is_ascii(c); };
  const auto is_spaced_byte = [&](char c) { return is_wide_byte(c) || c == ' '; };
  // What might also be the text after a path counts only when the path goes on.
  const std::size_t spaced_end = scan.skip(begin, is_spaced_byte, 40);
  if (may_hold_space && scan.at(spaced_end) == '\\' && scan.at(spaced_end - 1) != ' ' &&
      std::ranges::count(scan.view({begin, spaced_end}), ' ') <= 2) {
    return spaced_end;
  }
  const std::size_t wide_end = scan.skip(begin, is_wide_byte);
  if (is_slash(scan.at(wide_end))) return wide_end;
  const auto is_latin_byte = [&](char c) {
    return is_wide_byte(c) && static_cast<unsigned char>(c) < 0xE0;
  };
  std::size_t end = is_ascii(scan.at(begin)) ? scan.skip(begin, is_latin_byte) : wide_end;
  while (end > begin && scan.at(end - 1) == '.') --end;
  return end;
}

// The user's name, if `folder` is the "home" or "Users" before one.
std::optional<TextRange> name_after(const Scan& scan, TextRange folder) {
  if (scan.at(folder.begin - 1) == '-' && scan.at(folder.end) == '-') {
    const std::size_t dashes = scan.skip_back(folder.begin, [](char c) { return c == '-'; });
    const bool has_drive = folder.begin - dashes == 2 && is_upper(scan.at(dashes - 1)) &&
                           !is_alnum(scan.at(dashes - 2));
    // With two dashes it is a slug only as a folder's name; elsewhere it is a flag: --home-dir.
    const bool is_slug =
        folder.begin - dashes == 1 ? scan.starts_word(dashes) : is_slash(scan.at(dashes - 1));
    if (!has_drive && !is_slug) return std::nullopt;
    return TextRange{folder.end + 1, scan.skip(folder.end + 1, is_word_byte)};
  }
  if (!is_slash(scan.at(folder.begin - 1)) || !is_slash(scan.at(folder.end))) return std::nullopt;
  const std::size_t root = scan.skip_back(folder.begin, is_slash);
  const bool has_drive =
      scan.at(root - 1) == ':' && is_alpha(scan.at(root - 2)) && scan.starts_word(root - 2);
  // In lower case, /users/42 is a route.
  if (!has_drive && (scan.at(folder.begin) == 'u' || !is_path_root(scan, root)))
    return std::nullopt;
  const std::size_t begin = scan.skip(folder.end, is_slash, 8);
  return TextRange{begin, end_of_user_name(scan, begin, has_drive)};
}

}  // namespace

std::vector<std::string_view> home_owners_in(std::string_view text) {
  const Scan scan{text};
  std::vector<std::string_view> names;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (!is_slash(text[at - 1]) && text[at - 1] != '-') continue;
    const std::string_view folder = scan.view({at, scan.skip(at, is_alpha, 6)});
    if (folder != "home" && folder != "Users" && folder != "users") continue;
    const auto name = name_after(scan, {at, at + folder.size()});
    if (!name || name->begin == name->end) continue;
    names.push_back(name->in(text));
    at = name->end;
  }
  return names;
}

std::string mask_home_paths(std::string_view text) {
  std::string masked;
  masked.reserve(text.size());
  std::size_t copied = 0;
  for (const std::string_view name : home_owners_in(text)) {
    const auto begin = static_cast<std::size_t>(name.data() - text.data());
    masked.append(text.substr(copied, begin - copied)).append("user");
    copied = begin + name.size();
  }
  return masked.append(text.substr(copied));
}

}  // namespace annals::redact
