#include "hosts/common/editors.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/text.hpp"
#include "hosts/common/document.hpp"

namespace annals::hosts {

std::vector<std::string> editor_user_folders(const Environment& environment) {
  std::vector<std::string> folders;
  const auto add = [&folders](std::string_view root, const char* editor) {
    std::string folder = fmt::format("{}/{}/User", root, editor);
    if (!root.empty() && is_folder(folder)) folders.push_back(std::move(folder));
  };
  const std::string desktop = environment.folder(editors_variable, editors_under_home);
  for (const char* editor :
       {"Code", "Code - Insiders", "Code - OSS", "VSCodium", "Cursor", "Windsurf"})
    add(desktop, editor);
  for (const char* server :
       {".vscode-server/data", ".vscode-server-insiders/data", ".vscodium-server/data",
        ".cursor-server/data", ".local/share/code-server"})
    add(environment.get("HOME"), server);
  return folders;
}

std::string path_of_uri(std::string_view uri) {
  const std::size_t scheme_end = uri.find("://");
  if (scheme_end == std::string_view::npos) return std::string(uri);
  std::string path;
  for (std::size_t at = uri.find('/', scheme_end + 3); at < uri.size(); ++at) {
    const std::string_view digits = uri.substr(at + 1, 2);
    const char* const end = digits.data() + digits.size();
    unsigned char byte = 0;
    const bool is_escape =
        uri[at] == '%' && digits.size() == 2 && std::from_chars(end - 2, end, byte, 16).ptr == end;
    path += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
  return valid_utf8(path);
}

std::string project_of_storage(std::string_view folder) {
  json::Parser parser;
  const json::Value window = parse_side_file(fmt::format("{}/workspace.json", folder), parser);
  if (window["folder"].is_text()) return path_of_uri(window["folder"].text());
  // A window with several roots names the file that lists them.
  const std::string list = path_of_uri(window["workspace"].text());
  return list.ends_with(".code-workspace") ? std::string(parent_folder(list)) : "";
}

}  // namespace annals::hosts
