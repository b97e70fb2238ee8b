// The engines of the snb lane. Each gets a whole query as one prepared statement.
#pragma once

#include "graph/storage/backend.hpp"
#include "harness/driver.hpp"
#include "harness/run.hpp"
#include "snb_lane/network.hpp"

namespace annals::bench {

using Ids = std::vector<std::int64_t>;

struct Contender {
  std::string name;
  // Answers a query, from 0, for each id. The sample is of them all.
  std::function<Trial(std::size_t query, const Ids& ids)> ask;
  // Its answer is the counts of nodes and of edges. Only of a peer.
  std::function<Trial()> load;
};

void describe_fixture(Run& run, const Network& network);
// It has no engines yet. Each is to answer with its counts of nodes and of edges.
[[nodiscard]] Contest load_contest(const Network& network);
// Times each engine once. Throws if the contest fails, as nothing can then be asked.
void hold_load(Run& run, const Contest& contest);
// A file of examples/snb.
[[nodiscard]] std::string example_file(std::string_view name);
[[nodiscard]] std::string graph_file_in(const std::string& home);

// Through the program: into the graph "snb" of the server at `url`, or else of the store in `home`.
[[nodiscard]] Trial load_into_annals(Run& run, const Network& network, const std::string& schema,
                                     const std::string& home, const std::string& url);
[[nodiscard]] Trial load_into_peer(Driver& driver, const Network& network);
// Once for each set of parameters, which are JSON. A limit of zero is none.
Trial ask_peer(Driver& driver, const std::string& query, const std::vector<std::string>& parameters,
               std::int64_t limit_ms = 0);

[[nodiscard]] Contender annals_contender(std::string name,
                                         const std::shared_ptr<graph::Backend>& backend);
[[nodiscard]] Contender peer_contender(std::string name, const std::string& program,
                                       const Network& network, const std::string& home);
[[nodiscard]] Contender handwritten_contender(std::string name,
                                              const std::shared_ptr<graph::Backend>& backend,
                                              const Network& network);

// The mean time of one request, over as many passes as it takes to fill `at_least_ms`.
[[nodiscard]] Trial mean_of(const std::function<Trial()>& pass, std::size_t requests_a_pass,
                            double at_least_ms);
// Times `answer` for each id, and spells the rows afterwards.
[[nodiscard]] Trial timed_answers(
    const Ids& ids, const std::function<std::vector<graph::Row>(std::int64_t)>& answer);

}  // namespace annals::bench
