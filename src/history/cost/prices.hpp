// What tokens cost: at the user's prices, else at the list prices that are built in.
#pragma once

#include <map>
#include <set>
#include <span>

#include "base/config.hpp"
#include "base/embedded.hpp"
#include "events/billing.hpp"

namespace annals::history {

struct Spending {
  Tokens tokens;
  // What the logs state and, for calls where they do not, what the prices give.
  std::optional<double> cost_usd;
  std::int64_t unpriced_tokens = 0;
  bool has_list_price = false;  // For some of it.

  Spending& operator+=(const Spending& other);

  // The share of all input that was read from the cache. Nothing without input.
  [[nodiscard]] std::optional<double> cache_hit_rate() const;
};

// Remembers each price that it has looked up. `users` must outlive it.
class Prices {
 public:
  explicit Prices(const std::vector<Price>& users) : users_(&users) {}

  // `label` is a Rate's.
  [[nodiscard]] Spending of(const std::string& label, const Tokens& tokens);
  [[nodiscard]] Spending of(const Event& call);

  // Those of which some tokens had no price so far, each with its tier if it has one.
  [[nodiscard]] const std::set<std::string>& unpriced_models() const { return unpriced_; }

 private:
  struct Known {
    Rate rate;
    Price price;
    bool is_listed = false;
  };

  const std::vector<Price>* users_;
  std::map<std::string, Known> known_;  // By label.
  std::set<std::string> unpriced_;
};

// "2026-12-31"
[[nodiscard]] std::string_view date_of_price_list();

// data/prices/list.tsv, which scripts/make-prices writes.
[[nodiscard]] std::span<const EmbeddedFile> price_files();

}  // namespace annals::history
