// --html: one page that holds its own data and scripts, to send to someone else.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

template <auto member>
inline constexpr auto html_parameter =
    flag<member>("html", "one self-contained page to share, to --out or standard output");

struct SharedPage {
  std::string file;
  std::string html;  // Unless it went to a file, or to the client's stream.

  static constexpr bool is_fenced = false;
};

[[nodiscard]] Json to_json(const SharedPage& page);
[[nodiscard]] TextOutput to_text(const SharedPage& page, const Style& style);

struct SharedData {
  Json answers;        // An object of results, by the names of their routes.
  std::string folder;  // Where the session ran, which may tell its user's name.
  // Of a session, which may be too large to hold. It is called twice, or may be empty.
  std::function<void(const std::function<void(Json event)>& visit)> each_event;
};

// Users' names are masked. The page goes to `out`; without one, a person gets a new file and a pipe
// gets the HTML.
[[nodiscard]] SharedPage share_page(Context& context, const std::optional<std::string>& out,
                                    const SharedData& data);

}  // namespace annals::ops
