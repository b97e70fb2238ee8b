// Names a logged file from the top of its working tree, so that it is one file in all worktrees.
#pragma once

#include <map>

#include "history/store/sessions.hpp"

namespace annals::answers {

class FileNames {
 public:
  // Absolute, if it lies outside the session's project.
  [[nodiscard]] std::string of(const std::string& logged, const history::Session& session);

 private:
  // By the session's folder and the file's.
  std::map<std::pair<std::string, std::string>, std::string> tops_;
};

}  // namespace annals::answers
