// What redaction replaces. No program can tell a secret from plain code that looks like one, so
// the lines are listed for a reader.
#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "hosts/hosts.hpp"
#include "real_lane/lane.hpp"
#include "redact/redactor.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t bytes_of_context = 100;

class Replacements {
 public:
  void add(const std::string& text) {
    std::string redacted = text;
    std::size_t secrets = 0;
    spent_ms_ += time_call([&] { secrets = redactor_.apply(redacted); }).wall_ms;
    text_bytes_ += text.size();
    count_ += secrets;
    if (secrets == 0) return;
    const std::vector<std::string_view> before = split(text, '\n');
    const std::vector<std::string_view> after = split(redacted, '\n');
    const std::set<std::string_view> kept(after.begin(), after.end());
    for (std::size_t at = 0; at < before.size(); ++at) {
      if (kept.contains(before[at])) continue;
      // A long line is shown from just before its first change.
      const std::string_view changed = before.size() == after.size() ? after[at] : "";
      const auto same = static_cast<std::size_t>(std::ranges::mismatch(before[at], changed).in1 -
                                                 before[at].begin());
      const std::size_t start =
          character_start(before[at], same - std::min(same, bytes_of_context));
      ++lines_[one_line(before[at].substr(start), 3 * bytes_of_context)];
    }
  }

  void report_to(Run& run) const {
    std::string listing;
    for (const auto& [line, times] : lines_) listing += fmt::format("{}\t{}\n", times, line);
    const std::string path = run.options().out + "/replacements.tsv";
    write_file_atomically(path, listing);
    Report& report = run.report();
    report.conditions.push_back(
        fmt::format("The lines that redaction changed are in {}, not redacted.", file_name(path)));
    report.figures.push_back({"Replacements", static_cast<double>(count_)});
    report.figures.push_back({"Different lines with one", static_cast<double>(lines_.size())});
    report.figures.push_back({"Redaction in-process, MB of text a second",
                              static_cast<double>(text_bytes_) / 1000 / spent_ms_});
  }

 private:
  redact::Redactor redactor_;
  std::map<std::string, std::int64_t> lines_;  // With how often each was met.
  std::size_t count_ = 0;
  std::size_t text_bytes_ = 0;
  double spent_ms_ = 0;
};

}  // namespace

void count_real_replacements(Run& run, const RealHome& home) {
  Replacements replacements;
  for (const std::string& path : home.logs) {
    const hosts::Host* host = hosts::detect_host(path);
    if (host == nullptr) continue;
    const std::unique_ptr<hosts::Reader> reader = host->open(path, {});
    for (hosts::Batch batch; !batch.is_last;) {
      batch = reader->next();
      for (const hosts::SessionEvents& session : batch.sessions) {
        for (const Event& event : session.events) replacements.add(event.text);
      }
    }
  }
  replacements.report_to(run);
}

}  // namespace annals::bench
