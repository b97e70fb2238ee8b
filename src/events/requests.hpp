// What a prompt asks for, apart from the boilerplate that hosts and people put around it.
#pragma once

#include <string>
#include <string_view>

namespace annals {

// Whether it only agrees, picks or nudges: "yes", "ok do it", "9", "option 2", "continue".
// What it means is in the reply before it.
[[nodiscard]] bool is_assent(std::string_view prompt);
// Whether it only asks to wrap up work that is done: "commit and push", "open a draft PR".
[[nodiscard]] bool is_chore(std::string_view prompt);
// Whether it is a slash command with no request in words: "/review", "/review 158".
[[nodiscard]] bool is_bare_command(std::string_view prompt);

// The Markdown of the plan in a prompt such as "Implement the following plan:\n\n# Plan: X".
// Empty if it is no plan.
[[nodiscard]] std::string_view pasted_plan(std::string_view prompt);
// Its heading without the label, "X". Empty if it is no plan.
[[nodiscard]] std::string plan_heading(std::string_view prompt);

// Without the injected instructions and notices at its start. Its lines are kept.
[[nodiscard]] std::string_view without_preamble(std::string_view prompt);
// One line of at most 300 characters: a plan's heading, a command's request, or the text without
// boilerplate. Empty if it says nothing, as an assent or a greeting does.
[[nodiscard]] std::string gist_of(std::string_view prompt);

}  // namespace annals
