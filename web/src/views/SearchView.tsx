import { useAnswer } from "../api/client";
import type { Hit, SearchPage, Values } from "../api/shapes";
import { address, eventAddress, replaceParams, type Place } from "../app/address";
import { useVisitState } from "../app/memory";
import { Answered } from "../ui/Answered";
import { AgentChoice, Choice, PeriodChoice, Switch } from "../ui/filters";
import { dotted, inWords, when } from "../ui/format";
import { Empty, More, Notice, Panel, Tag } from "../ui/parts";
import { SessionList } from "../ui/SessionList";
import { useSettled } from "../ui/settled";

const modes: [string, string][] = [
  ["", "Words"],
  ["literal", "Exact text"],
  ["regex", "Pattern"],
];

const kinds: [string, string][] = [
  ["", "Any event"],
  ["prompt", "Prompts"],
  ["reply", "Replies"],
  ["reasoning", "Thinking"],
  ["tool_call", "Tool calls"],
  ["tool_result", "Tool results"],
];

/** The snippet cut at its highlights: every second piece matched. */
function piecesOf({ snippet, highlights }: Hit): string[] {
  const bytes = new TextEncoder().encode(snippet);
  const cuts = [0, ...highlights.flat(), bytes.length];
  return cuts.slice(1).map((end, at) => new TextDecoder().decode(bytes.subarray(cuts[at], end)));
}

function HitRow({ hit }: { hit: Hit }) {
  const pieces = piecesOf(hit);
  const matched = new Set(pieces.filter((_, at) => at % 2));
  return (
    <li>
      <a href={eventAddress(hit.session, hit.seq, [...matched])} data-stop>
        <span className="row">
          <b className="cut">{hit.title || hit.session}</b>
          <Tag>{hit.host}</Tag>
        </span>
        <span className="snippet">
          {pieces.map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece))}
        </span>
        <span className="row dim">
          {dotted(hit.tool, inWords(hit.kind), when(hit.time))}
          {hit.failed && <Tag tone="bad">failed</Tag>}
        </span>
      </a>
    </li>
  );
}

function BoardHits({ hits }: { hits: SearchPage["board"] }) {
  return hits.map(({ task, label, snippet }, at) => (
    <li key={at}>
      <a href={task ? address("board", task) : address("board", "", { list: "facts" })} data-stop>
        <span className="row">
          <b>{label}</b>
          <Tag tone="accent">board</Tag>
        </span>
        <span className="snippet">{snippet}</span>
      </a>
    </li>
  ));
}

/** One page of hits and, once asked for, the pages after it. */
function Hits({ request, page }: { request: Values; page?: string }) {
  const query = useAnswer("search", { ...request, page, limit: 20, timeout: "5s" });
  const [nextPage, setNextPage] = useVisitState(`after ${JSON.stringify(request)} ${page}`, "");
  return (
    <Answered query={query}>
      {({ hits, board, corrections, stopped, next_page: offered }) => (
        <>
          {!page &&
            corrections.map(({ typed, meant }) => (
              <Notice
                key={typed}
              >{`Nothing matches “${typed}”, so “${meant}” was searched for instead.`}</Notice>
            ))}
          {stopped === "deadline" && <Notice>Time ran out before all of the history was searched.</Notice>}
          {stopped === "done" && !page && !hits.length && !board.length && (
            <Empty>Nothing matches. Try fewer words, or fewer filters.</Empty>
          )}
          <ul className="rows">
            <BoardHits hits={board} />
            {hits.map((hit) => (
              <HitRow key={`${hit.session} ${hit.seq}`} hit={hit} />
            ))}
          </ul>
          {nextPage && <Hits request={request} page={nextPage} />}
          {!nextPage && offered && <More remark="There are more." onClick={() => setNextPage(offered)} />}
        </>
      )}
    </Answered>
  );
}

export function SearchView({ params }: Place) {
  const { mode, host, kind, since, until, failed, every } = params;
  const query = useSettled(params.query ?? "");
  const how = { literal: mode === "literal", regex: mode === "regex", "per-session": every ? 0 : undefined };
  const request = { query, host, kind, since, until, failed: Boolean(failed), ...how };
  return (
    <div className="view">
      <h1 className="unseen">Search</h1>
      <form className="stack" role="search" onSubmit={(event) => event.preventDefault()}>
        <input
          type="search"
          className="large"
          aria-label="Search the history"
          placeholder="Search what was said and done"
          autoFocus={!params.query}
          value={params.query ?? ""}
          onChange={(event) => replaceParams({ query: event.target.value })}
        />
        <div className="row wraps">
          <Choice name="mode" label="How to match" options={modes} />
          <AgentChoice />
          <Choice name="kind" label="Kind of event" options={kinds} />
          <PeriodChoice />
          <Switch name="failed" label="Failures" />
          {!mode && <Switch name="every" label="Every match" />}
        </div>
      </form>
      {query.trim() ? (
        <Panel title="Matches">
          <Hits key={JSON.stringify(request)} request={request} />
        </Panel>
      ) : kind || failed ? (
        <Empty>Type some words to look for among those events.</Empty>
      ) : (
        <Panel title="Sessions">
          <SessionList filters={{ host, since, until }} usual={30} />
        </Panel>
      )}
    </div>
  );
}
