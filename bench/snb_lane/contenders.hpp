// The engines of the snb lane. Each gets a whole query as one prepared statement.
#pragma once

#include "graph/storage/backend.hpp"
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

// Through the program: into the graph "snb" of the server at `url`, or else of the store in `home`.
[[nodiscard]] Trial load_into_annals(Run& run, const Network& network, const std::string& home,
                                     const std::string& url);
[[nodiscard]] Contender annals_contender(std::string name,
                                         const std::shared_ptr<graph::Backend>& backend);
[[nodiscard]] Contender peer_contender(std::string name, const std::string& program,
                                       const Network& network, const std::string& home);
[[nodiscard]] Contender handwritten_contender(std::string name,
                                              const std::shared_ptr<graph::Backend>& backend,
                                              const Network& network);

// Times `answer` for each id, and spells the rows afterwards.
[[nodiscard]] Trial timed_answers(
    const Ids& ids, const std::function<std::vector<graph::Row>(std::int64_t)>& answer);

}  // namespace annals::bench
