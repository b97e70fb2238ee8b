#include "impact/core/outline.hpp"

namespace annals::impact {

Outline single_unit(Hash key) { return {{.key = key, .end = SIZE_MAX}}; }

Outline outline_of(const Tokens& tokens, const std::vector<Body>& bodies,
                   const std::function<Hash(std::size_t)>& hash_of) {
  Outline outline = single_unit(0);
  std::vector<std::size_t> parents{0};
  std::vector<std::size_t> open{0};  // Unit N is body N - 1.
  for (std::size_t at = 0; at <= tokens.all.size(); ++at) {
    while (open.size() > 1 && bodies[open.back() - 1].last <= at) open.pop_back();
    while (outline.size() <= bodies.size() && bodies[outline.size() - 1].first == at) {
      const Body& body = bodies[outline.size() - 1];
      Hash& parent = outline[open.back()].key;
      parent = hash_number(body.hoisted, parent);
      // The parent's key so far tells this body from a sibling with the same text.
      const Hash place = parent;
      const std::size_t end = tokens.offset_of(body.last - 1) + tokens[body.last - 1].text.size();
      outline.push_back({body.name, place, tokens.offset_of(body.heading), end});
      parents.push_back(open.back());
      open.push_back(outline.size() - 1);
    }
    if (const Hash hash = hash_of(at); hash != 0)
      outline[open.back()].key = hash_number(hash, outline[open.back()].key);
  }
  for (std::size_t unit = 1; unit < outline.size(); ++unit)
    outline[unit].key = hash_number(outline[unit].key, outline[parents[unit]].key);
  return outline;
}

std::string_view gap_before(const Tokens& tokens, std::size_t at) {
  const std::size_t begin = at == 0 ? 0 : tokens.offset_of(at - 1) + tokens[at - 1].text.size();
  // A JSX element's token stands where the element began.
  return tokens.source.substr(begin, std::max(tokens.offset_of(at), begin) - begin);
}

}  // namespace annals::impact
