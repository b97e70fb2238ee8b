// Writes the rows of a network's files.
#pragma once

#include <fmt/core.h>

#include <fstream>
#include <map>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "snb_lane/network.hpp"

namespace annals::bench {

class NetworkOutput {
 public:
  NetworkOutput(const std::string& folder, std::span<const NetworkFile> files) {
    for (const char* part : {"/static", "/dynamic"}) make_private_folder(folder + part);
    for (const NetworkFile& file : files)
      files_.emplace(file.name, file.path_in(folder)).first->second
          << join(file.column_names(), "|") << '\n';
  }

  void row(std::string_view file, const auto& first, const auto&... rest) {
    ((files_.at(file) << first) << ... << fmt::format("|{}", rest)) << '\n';
  }

  void finish() {
    for (auto& [file, out] : files_) {
      if (!out.flush()) throw system_error("write", file);
    }
  }

 private:
  std::map<std::string_view, std::ofstream> files_;
};

}  // namespace annals::bench
