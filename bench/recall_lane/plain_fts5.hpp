// The built-in peer: an ordinary FTS5 table of the already decoded text.
#pragma once

#include <string>
#include <utility>

#include "harness/contest.hpp"

namespace annals::bench {

class PlainFts5 {
 public:
  explicit PlainFts5(std::string path) : path_(std::move(path)) {}

  // Into a new file, in one transaction, with no journal and no sync. Only SQLite's part is timed.
  Sample insert(const std::string& decoded_text);
  // The sessions of the best rows, by FTS5's own BM25.
  [[nodiscard]] Rows best_sessions(const std::string& match, int limit) const;
  // As an application would put it: any of the question's words.
  [[nodiscard]] static std::string any_word_of(const std::string& question);
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// The first column of each row.
[[nodiscard]] Rows query_sqlite_file(const std::string& path, const std::string& sql,
                                     const std::string& argument = {});

}  // namespace annals::bench
