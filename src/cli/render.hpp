// Each result as text for a person.
#pragma once

#include "api/results.hpp"
#include "cli/page.hpp"

namespace annals::cli {

[[nodiscard]] Page render(const api::SearchAnswer& answer, const Style& style);
[[nodiscard]] Page render(const api::ShowAnswer& answer, const Style& style);
[[nodiscard]] Page render(const api::SessionList& list, const Style& style);
[[nodiscard]] Page render(const api::UsageReport& report, const Style& style);
[[nodiscard]] Page render(const history::ImportReport& report, const Style& style);
[[nodiscard]] Page render(const api::ExportReport& report, const Style& style);
[[nodiscard]] Page render(const api::ForgetReport& report, const Style& style);
[[nodiscard]] Page render(const api::RedactReport& report, const Style& style);
[[nodiscard]] Page render(const api::WorkspaceList& list, const Style& style);
[[nodiscard]] Page render(const api::MergeReport& report, const Style& style);
[[nodiscard]] Page render(const api::Checkup& checkup, const Style& style);
[[nodiscard]] Page render(const api::TaskAnswer& answer, const Style& style);
[[nodiscard]] Page render(const api::TaskList& list, const Style& style);
[[nodiscard]] Page render(const board::Fact& fact, const Style& style);
[[nodiscard]] Page render(const board::Handoff& handoff, const Style& style);
[[nodiscard]] Page render(const board::View& view, const Style& style);
[[nodiscard]] Page render(const api::BoardImport& import, const Style& style);
[[nodiscard]] Page render(const api::BoardExport& report, const Style& style);

[[nodiscard]] std::string session_table(const std::vector<api::SessionView>& sessions,
                                        const Style& style);
// Whole lines; empty if the answer looked at everything.
[[nodiscard]] std::string coverage_notes(const api::Coverage& coverage);

}  // namespace annals::cli
