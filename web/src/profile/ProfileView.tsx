// The profile of the run that the address names, or else of a period.
import { ask, useAnswer } from "../api/client";
import { address, type Params, type Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { ShareButton } from "../ui/buttons";
import { AgentChoice, PeriodChoice } from "../ui/filters";
import { shortId } from "../ui/format";
import { Question } from "../ui/Question";
import { PeriodReport } from "./PeriodReport";
import { RunProfile } from "./RunProfile";

function OneRun({ run, params: { target, clip } }: { run: string; params: Params }) {
  const query = useAnswer("profile", { run, target, clip });
  const prefix = useAnswer("profile/prefix", { run }).data;
  const actions = (
    <>
      <a className="button" href={address("session", run)}>
        Read the session
      </a>
      <a className="button" href={address("compare", "", { a: run })}>
        Compare
      </a>
      <ShareButton
        name={`annals-profile-${shortId(run)}`}
        page={() => ask("profile?html", { run, target, clip, html: true })}
      />
    </>
  );
  return (
    <>
      <Answered query={query}>
        {(profile) => <RunProfile profile={profile} prefix={prefix} actions={actions} />}
      </Answered>
      <Question
        action="Estimate"
        fields={[
          { name: "target", label: "Could it be done in this time?", placeholder: "15m" },
          { name: "clip", label: "What if results were clipped to this many bytes?", placeholder: "4000" },
        ]}
      />
    </>
  );
}

function OnePeriod({ params: { since, until, host } }: { params: Params }) {
  const query = useAnswer("profile?since", { since: since ?? (until ? undefined : "30d"), until, host });
  return (
    <>
      <div className="row wraps">
        <h1>Profile</h1>
        <AgentChoice />
        <PeriodChoice usual="Last 30 days" />
        <span className="grows" />
        <a className="button" href={address("compare")}>
          Compare runs
        </a>
      </div>
      <Answered query={query}>{(period) => <PeriodReport period={period} />}</Answered>
    </>
  );
}

export function ProfileView({ id, params }: Place) {
  return (
    <div className="view">{id ? <OneRun run={id} params={params} /> : <OnePeriod params={params} />}</div>
  );
}
