#include "history/store/titles.hpp"

#include "events/titles.hpp"
#include "history/store/transcript.hpp"

namespace annals::history {

std::string derive_title(Store& store, const Session& session, const redact::Redactor& redactor) {
  std::string title;
  for_each_entry(store, session, [&](std::int64_t /*seq*/, Entry& entry) {
    // Before the text is cut, as a part of a secret may not be recognised.
    if (entry.is_inherited) redactor.apply(entry.event.text);
    improve_title(title, entry.event);
    return !is_final_title(title);
  });
  return title;
}

}  // namespace annals::history
