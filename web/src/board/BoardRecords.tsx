// One of the board's lists of facts, blockers or handoffs, a page at a time.
import { useAnswer } from "../api/client";
import { useVisitState } from "../app/memory";
import { Answered } from "../ui/Answered";
import { Empty, ShowMore } from "../ui/parts";
import { FactLine, HandoffLine } from "./records";

const pageRows = 25;

interface BoardRecordsProps {
  view: string;
  page?: string;
  /** The rows of the pages before. */
  before?: number;
}

export function BoardRecords({ view, page, before = 0 }: BoardRecordsProps) {
  const query = useAnswer("board", { view, page, limit: pageRows }, { every: page ? undefined : 3000 });
  // The token is kept, so that the next page stays the same while this one changes.
  const [nextPage, setNextPage] = useVisitState(`${view} after ${before}`, "");
  return (
    <Answered query={query}>
      {({ items, totals, next_page: offered }) => (
        <>
          {totals.listed === 0 && <Empty>There are none.</Empty>}
          <ul className="list">
            {items.map((item) => (
              <li key={item.id}>
                {"kind" in item ? (
                  <FactLine fact={item} namesTask />
                ) : (
                  <HandoffLine handoff={item} namesTask />
                )}
                {item.clipped && <p className="dim">This is cut short here.</p>}
              </li>
            ))}
          </ul>
          {nextPage && <BoardRecords view={view} page={nextPage} before={before + items.length} />}
          {!nextPage && offered && (
            <ShowMore
              shown={before + items.length}
              total={totals.listed}
              onClick={() => setNextPage(offered)}
            />
          )}
        </>
      )}
    </Answered>
  );
}
