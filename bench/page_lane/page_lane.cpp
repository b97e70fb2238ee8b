#include <fmt/core.h>
#include <httplib.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "page_lane/lane.hpp"
#include "recall_lane/fixture.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t page_clients = 16;

class ServedPage {
 public:
  ServedPage(const Run& run, const std::string& home)
      : process_({.words = {run.options().program, "serve", "--all-workspaces"},
                  .environment = scratch_environment(home),
                  .folder = home,
                  .output_path = home + "/url"}) {
    for (; !url_.ends_with('\n'); sleep_ms(10)) {
      if (process_.has_ended()) throw Error(ErrorCode::io, "annals serve did not start");
      url_ = read_file(home + "/url", 1000);
    }
  }
  ServedPage(const ServedPage&) = delete;
  ServedPage& operator=(const ServedPage&) = delete;
  ~ServedPage() {
    process_.signal(SIGTERM);
    while (!process_.has_ended()) sleep_ms(10);
  }

  [[nodiscard]] httplib::Client client() const {
    httplib::Client client(url_.substr(0, url_.find("/?")));
    client.set_bearer_token_auth(std::string(trim(url_.substr(url_.find('=') + 1))));
    client.set_read_timeout(60);
    return client;
  }

  // Without mapped pages of the store, which the system may drop.
  [[nodiscard]] double memory_mb() const {
    const std::string status =
        File::open_to_read(fmt::format("/proc/{}/status", process_.id())).read_at(0, 8192);
    return std::stod(status.substr(status.find("RssAnon:") + 8)) / 1000;
  }

 private:
  Process process_;
  std::string url_;
};

struct Load {
  std::mutex mutex;
  std::vector<Sample> samples;
  std::vector<std::string> failures;
};

void keep_asking(const ServedPage& page, const Fixture& known, std::size_t first, const Stop& stop,
                 Load& load) {
  // Each with what its answer must hold.
  const std::vector<std::pair<std::string, std::string>> requests{
      {fmt::format("/api/search?query={}&timeout=3s", common_word), "\"snippet\""},
      {"/api/sessions?limit=50", "\"prompts\""},
      {"/api/show?around=1&context=50&session=" + known.last_session, known.last_session},
      {"/api/task/list", "Watched"},
      {"/api/usage", "\"total_tokens\""},
      {"/api/profile?run=" + known.last_session, "\"timeline\""}};
  httplib::Client client = page.client();
  for (std::size_t turn = first; !stop.requested(); ++turn) {
    const std::pair<std::string, std::string>& request = requests[turn % requests.size()];
    std::string body;
    const Sample sample = time_call([&] {
      const httplib::Result result = client.Get(request.first);
      body = result ? result->body : httplib::to_string(result.error());
    });
    const std::scoped_lock lock(load.mutex);
    load.samples.push_back({sample.wall_ms});
    if (body.starts_with("{\"error\"") || !contains(body, request.second))
      load.failures.push_back(fmt::format("{}: {}", request.first, one_line(body, 200)));
  }
}

}  // namespace

void run_page_lane(Run& run) {
  const bool is_full = run.options().is_full_scale;
  const Fixture known = make_one_session(run.folder() + "/home", 0, 300);
  const Fixture backlog =
      make_history(run.folder() + "/backlog", "backlog", is_full ? 1'600'000'000 : 10'000'000);
  run.report().fixtures["imported meanwhile"] = backlog.description();
  std::ignore = run.annals(known.home, {"index"});
  std::ignore = run.annals(known.home, {"task", "add", "Watched"});

  const ServedPage page(run, known.home);
  const Process importer({{run.options().program, "index", backlog.logs()},
                          scratch_environment(known.home),
                          known.home});
  constexpr std::size_t readings = 30;
  const std::int64_t interval_ms = is_full ? second_ms : 60;
  const Stop stop = Stop().within(std::int64_t{readings} * interval_ms);
  Load load;
  std::vector<double> memory;
  double share_importing = 0;
  // The first thread watches the server's memory, and the others are its clients.
  run_on_threads(page_clients + 1, [&](std::size_t thread) {
    if (thread > 0) {
      keep_asking(page, known, thread, stop, load);
      return;
    }
    for (; memory.size() < readings; sleep_ms(interval_ms)) {
      memory.push_back(page.memory_mb());
      share_importing += importer.has_ended() ? 0 : 1.0 / readings;
    }
  });
  importer.signal(SIGINT);
  std::ignore = importer.wait();

  Report& report = run.report();
  if (!load.failures.empty())
    report.failures.push_back(fmt::format("{} failed, the first {}",
                                          counted(std::ssize(load.failures), "request"),
                                          load.failures.front()));
  report.series.push_back({.request = fmt::format("Any request, of {} clients", page_clients),
                           .engine = "annals",
                           .is_whole_process = false,
                           .samples = load.samples});
  const auto peak_of_third = [&](std::size_t third) {
    return std::ranges::max(std::span(memory).subspan(third * readings / 3, readings / 3));
  };
  report.figures.insert(
      report.figures.end(),
      {{"Requests", static_cast<double>(load.samples.size())},
       {"Share of the time with the import running", share_importing},
       {"Server memory in MB, in the last third", peak_of_third(2)},
       {"The same, over the second third", peak_of_third(2) / peak_of_third(1), 1.2}});
}

}  // namespace annals::bench
