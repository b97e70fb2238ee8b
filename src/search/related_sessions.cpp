#include "search/related_sessions.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "search/candidates.hpp"
#include "search/matcher.hpp"

namespace annals::search {
namespace {

// The bar, fitted on the real lane's questions and on its prompts replayed in order.
constexpr float least_fit = 0.42F;
constexpr float least_lead = 0.06F;
constexpr float least_lead_of_two = 0.08F;
// Evidence is the weight of the words in one passage, in words that only one session has.
constexpr float least_evidence = 0.7F;
// A follow-up is mostly about what is in view.
constexpr float least_evidence_in_mid_session = 1.4F;
constexpr std::size_t least_telling_words = 2;
// A long prompt is never covered whole, so much evidence makes up for some of it.
constexpr float ample_evidence = 1.5F;
constexpr float fit_for_evidence = 0.05F;
constexpr float most_fit_for_evidence = 0.1F;

// In a short history every word is rare, so it is weighed as if it had this many sessions.
constexpr double fewest_sessions = 30;
constexpr float routine_word_weight = 0.3F;
constexpr float words_of_a_message = 100;
constexpr std::size_t max_words_weighed = 24;
constexpr std::size_t sessions_read = 4;
constexpr std::ptrdiff_t messages_read_a_session = 2;

// Words of any day's work and talk, which do not say what it is about.
bool is_routine(const QueryWord& word) {
  static const std::set<history::Term> routine = [] {
    constexpr std::string_view words =
        "over under with without while until because every each above actually add address "
        "after all already also always another anything back before below better branch bring "
        "change check ci code comment commit conflict continue create current debug done draft "
        "error exist fail feedback file find fine first fix get github go good help hmm instead "
        "issue just keep know latest let like lint local look main make master maybe merge "
        "more much need new next no not now ok okay one only open origin other out please "
        "potential pr previous problem pull push question really rebase remote respond retry "
        "review right run same second see seem show small something start still sure take tell "
        "test thanks thing think time too try understand up update use very want way weird "
        "wonder work write yes";
    history::Vocabulary vocabulary;
    std::set<history::Term> terms;
    for (const std::string_view one : split(words, ' '))
      terms.insert(vocabulary.term_of_whole(one));
    return terms;
  }();
  const bool is_contraction = contains(word.text, "'") || contains(word.text, "’");
  const bool is_small_number = word.text.size() == 1 && is_digit(word.text.front());
  return routine.contains(word.whole) || is_contraction || is_small_number;
}

struct Message {
  history::EntryId entry = 0;
  std::uint32_t session = 0;  // Its index in the plan.
  float score = 0;
  float covered = 0;  // The weight of the prompt's words that it has.
};

struct SessionFit {
  RelatedSession session;
  std::vector<Message> messages;
  float as_a_whole = 0;  // BM25, with all that was said in it as one text.
  float fit = 0;
  float evidence = 0;
};

class PromptFit {
 public:
  PromptFit(history::Store& store, const SearchPlan& plan, std::string_view prompt,
            history::SessionId own)
      : store_(&store),
        plan_(&plan),
        own_(own),
        directory_(store, plan),
        sessions_(plan.sessions.size()) {
    // Quotes in a prompt are punctuation, and require no phrase.
    std::string text(prompt);
    for (const std::string_view quote : {"\"", "“", "”"}) replace_all(text, quote, " ");
    query_ = parse_query(text);
    query_.words.resize(std::min(query_.words.size(), max_words_weighed));
    for (const history::SessionSize& session : plan.sessions)
      mean_entries_ +=
          static_cast<float>(session.searchable) / static_cast<float>(plan.sessions.size());
  }

  // The best first.
  std::vector<SessionFit> best_sessions() {
    if (std::ranges::all_of(query_.words, is_routine)) return {};
    for (const QueryWord& word : query_.words) {
      if (plan_->stop.requested()) return {};
      add_word(word);
    }
    std::vector<SessionFit> best = shortlist();
    Matcher matcher(query_);
    for (SessionFit& session : best) read_messages(session, matcher);
    std::ranges::stable_sort(best, std::greater(), &SessionFit::fit);
    return best;
  }

 private:
  [[nodiscard]] double session_count() const {
    return std::max(static_cast<double>(sessions_.size()), fewest_sessions);
  }

  void add_word(const QueryWord& word) {
    const std::vector<history::Posting> postings = postings_of_word(*store_, word);
    directory_.load(postings);
    std::vector<float> frequencies(sessions_.size());  // By session.
    std::vector<Message> scores;
    for (const history::Posting& posting : postings) {
      const BlockDirectory::Listing* block = directory_.find(history::block_of(posting.entry));
      if (block == nullptr) continue;
      const auto meta = history::EntryMeta::at(block->header.meta, history::slot_of(posting.entry));
      // The own session's prompts may include this very one.
      const bool is_prompt = meta.kind == EventKind::prompt && block->header.session != own_;
      if (!meta.is_searchable || (meta.kind != EventKind::reply && !is_prompt)) continue;
      frequencies[block->session] += posting.frequency;
      const auto length = static_cast<float>(history::EntryMeta::words_in(meta.length_class));
      scores.push_back({.entry = posting.entry,
                        .session = block->session,
                        .score = bm25(posting.frequency, length / words_of_a_message)});
    }
    const auto holding = std::ranges::count_if(frequencies, [](float one) { return one > 0; });
    // A word that no session has weighs most: the prompt is about something new.
    const auto rarity = static_cast<float>(
        std::log((session_count() + 1) / static_cast<double>(holding + 1)) + 0.1);
    const float weight =
        weights_.emplace_back(rarity * (is_routine(word) ? routine_word_weight : 1));
    total_weight_ += weight;
    add_to_messages(std::move(scores), weight);
    for (std::size_t index = 0; index < frequencies.size(); ++index) {
      if (frequencies[index] == 0) continue;
      const auto entries = static_cast<float>(plan_->sessions[index].searchable);
      sessions_[index].as_a_whole += weight * bm25(frequencies[index], entries / mean_entries_);
    }
  }

  void add_to_messages(std::vector<Message> with_word, float weight) {
    for (Message& message : with_word) {
      message.score *= weight;
      message.covered = weight;
    }
    const auto entry_of = [](const Message& message) { return message.entry; };
    const auto add = [](Message& message, const Message& earlier) {
      message.score += earlier.score;
      message.covered += earlier.covered;
    };
    messages_ = merged_by_entry(messages_, std::move(with_word), entry_of, add);
  }

  // The mean of three shares of the prompt's weight: that of the session as a whole, of its best
  // message, and of its best passage.
  [[nodiscard]] float fit_of(const SessionFit& session, float passage_weight) const {
    constexpr float bm25_limit = 2.2F;
    const float by_bm25 = (session.as_a_whole + session.messages.front().score) / bm25_limit;
    return (by_bm25 / total_weight_ + passage_weight / total_weight_) / 3;
  }

  // By the index alone, so the best message stands in for its best passage.
  std::vector<SessionFit> shortlist() {
    for (const Message& message : messages_) sessions_[message.session].messages.push_back(message);
    std::vector<SessionFit> best = std::move(sessions_);
    sessions_.resize(best.size());
    std::erase_if(best, [](const SessionFit& session) { return session.messages.empty(); });
    for (SessionFit& session : best) {
      std::vector<Message>& messages = session.messages;
      const auto kept = std::min(std::ssize(messages), messages_read_a_session);
      std::ranges::partial_sort(
          messages, messages.begin() + kept, std::greater(),
          [](const Message& one) { return std::pair(one.score * one.covered, one.entry); });
      messages.erase(messages.begin() + kept, messages.end());
      session.fit = fit_of(session, messages.front().covered);
    }
    std::ranges::stable_sort(best, std::greater(), &SessionFit::fit);
    best.resize(std::min(best.size(), sessions_read));
    if (!best.empty() && best.front().fit + most_fit_for_evidence < least_fit) best.clear();
    return best;
  }

  void read_messages(SessionFit& session, Matcher& matcher) {
    float best_passage = -1;
    history::UnpackedBlock block;
    for (const Message& message : session.messages) {
      const history::BlockHeader& header =
          directory_.find(history::block_of(message.entry))->header;
      const std::size_t slot = history::slot_of(message.entry);
      block.unpack(history::load_body(*store_, header.id));
      const std::optional<TextMatch> whole = matcher.match(block.texts().at(slot));
      const std::optional<TextMatch> near =
          whole ? matcher.match(whole->snippet.text) : std::nullopt;
      float weight = 0;
      float evidence = 0;
      std::size_t telling_words = 0;
      for (std::size_t word = 0; near && word < weights_.size(); ++word) {
        if ((near->words >> word & 1) == 0) continue;
        weight += weights_[word];
        if (is_routine(query_.words[word])) continue;
        evidence += weights_[word];
        telling_words += query_.words[word].parts.size();
      }
      if (telling_words < least_telling_words) evidence = 0;
      if (weight <= best_passage) continue;
      best_passage = weight;
      session.evidence = evidence / static_cast<float>(std::log(session_count()));
      session.session = {.id = header.session,
                         .position = header.first_position + static_cast<std::int64_t>(slot),
                         .seq = header.seq_at(slot),
                         .passage = whole ? whole->snippet.text : ""};
    }
    const float bonus = fit_for_evidence * (session.evidence - ample_evidence);
    session.fit = fit_of(session, best_passage) + std::clamp(bonus, 0.0F, most_fit_for_evidence);
  }

  history::Store* store_;
  const SearchPlan* plan_;
  history::SessionId own_;
  BlockDirectory directory_;
  Query query_;
  std::vector<float> weights_;  // By word of the query.
  float total_weight_ = 0;
  float mean_entries_ = 0;
  std::vector<SessionFit> sessions_;  // As in the plan.
  std::vector<Message> messages_;     // By rising entry.
};

}  // namespace

std::vector<RelatedSession> related_sessions(history::Store& store, const SearchPlan& plan,
                                             std::string_view prompt, history::SessionId own) {
  const std::vector<SessionFit> best = PromptFit(store, plan, prompt, own).best_sessions();
  const auto own_size = std::ranges::find(plan.sessions, own, &history::SessionSize::id);
  const bool is_in_mid_session = own_size != plan.sessions.end() && own_size->searchable > 1;
  const float evidence = is_in_mid_session ? least_evidence_in_mid_session : least_evidence;
  // Where many sessions fit alike, the prompt is a habit, and none of them says much about it.
  std::vector<RelatedSession> related;
  for (const float lead : {least_lead, least_lead_of_two}) {
    const std::size_t at = related.size();
    if (at == best.size() || best[at].session.id == own || best[at].fit < least_fit ||
        best[at].evidence < evidence)
      return {};
    related.push_back(best[at].session);
    if (at + 1 == best.size() || best[at].fit - best[at + 1].fit >= lead) return related;
  }
  return {};
}

}  // namespace annals::search
