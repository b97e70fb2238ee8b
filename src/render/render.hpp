// Each result as text for a person.
#pragma once

#include "api/results.hpp"
#include "redact/output.hpp"
#include "render/page.hpp"

namespace annals::render {

// For a model, stored text is fenced and cut to `max_characters`; zero is the usual cap.
[[nodiscard]] Page page_for(const api::Result& result, const Style& style,
                            redact::Destination destination, std::size_t max_characters);

[[nodiscard]] Page page_of(const api::AffectedAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::ProfileAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::PrefixAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::ComparisonAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const profile::Gate& gate, const Style& style);
[[nodiscard]] Page page_of(const api::QueryAnswer& result, const Style& style);
[[nodiscard]] Page page_of(const api::GraphSchema& result, const Style& style);
[[nodiscard]] Page page_of(const api::GraphLoad& result, const Style& style);
[[nodiscard]] Page page_of(const api::WhyAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::FixAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::BriefAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::StatusReport& answer, const Style& style);
[[nodiscard]] Page page_of(const api::SharedPage& page, const Style& style);
[[nodiscard]] Page page_of(const api::GuardReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::SetupReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::SearchAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::ShowAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::SessionList& list, const Style& style);
[[nodiscard]] Page page_of(const api::UsageReport& report, const Style& style);
[[nodiscard]] Page page_of(const history::ImportReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::ExportReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::ForgetReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::RedactReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::WorkspaceList& list, const Style& style);
[[nodiscard]] Page page_of(const api::MergeReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::Salvage& salvage, const Style& style);
[[nodiscard]] Page page_of(const api::Backup& backup, const Style& style);
[[nodiscard]] Page page_of(const api::DoctorReport& checkup, const Style& style);
[[nodiscard]] Page page_of(const api::TaskAnswer& answer, const Style& style);
[[nodiscard]] Page page_of(const api::TaskList& list, const Style& style);
[[nodiscard]] Page page_of(const board::Fact& fact, const Style& style);
[[nodiscard]] Page page_of(const board::Handoff& handoff, const Style& style);
[[nodiscard]] Page page_of(const board::View& view, const Style& style);
[[nodiscard]] Page page_of(const api::BoardImport& import, const Style& style);
[[nodiscard]] Page page_of(const api::BoardExport& report, const Style& style);
[[nodiscard]] Page page_of(const team::ServerSetup& setup, const Style& style);
[[nodiscard]] Page page_of(const api::PushReport& report, const Style& style);
[[nodiscard]] Page page_of(const api::GrantList& list, const Style& style);

[[nodiscard]] std::string session_table(const std::vector<api::SessionView>& sessions,
                                        const Style& style);
// Whole lines; empty if the answer looked at everything.
[[nodiscard]] std::string coverage_notes(const api::Coverage& coverage);

}  // namespace annals::render
