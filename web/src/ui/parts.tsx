// The small pieces that every view is made of.
import { useId, type ReactNode } from "react";

import { useVisitState } from "../app/memory";
import { exact } from "./format";

export type Tone = "good" | "bad" | "warm" | "accent";

export function Tag({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`tag ${tone ?? ""}`}>{children}</span>;
}

export function Empty({ children }: { children: ReactNode }) {
  return <p className="empty">{children}</p>;
}

export function Notice({ children }: { children: ReactNode }) {
  return (
    <p className="notice" role="status">
      {children}
    </p>
  );
}

export function Panel({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  const heading = useId();
  return (
    <section className="panel" aria-labelledby={heading}>
      <div className="panel-head">
        <h2 id={heading}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Each is a name, its value, and perhaps a remark on it. */
export function Figures({ figures }: { figures: [string, ReactNode, ReactNode?][] }) {
  return (
    <dl className="figures">
      {figures.map(([name, value, remark]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className="figure">{value}</dd>
          {remark && <dd className="dim">{remark}</dd>}
        </div>
      ))}
    </dl>
  );
}

/** The first items of a list, and a line that says how many are left and shows more. */
export function useFirstFew<Item>(name: string, items: Item[], usual: number): [Item[], ReactNode] {
  const [limit, setLimit] = useVisitState(`limit of ${name}`, usual);
  const rest = items.length > limit && (
    <ShowMore shown={limit} total={items.length} onClick={() => setLimit(4 * limit)} />
  );
  return [items.slice(0, limit), rest];
}

/** Ends a list that goes on, with a remark and a button for more of it. */
export function More({
  remark,
  action = "Show more",
  onClick,
}: {
  remark: string;
  action?: string;
  onClick: () => void;
}) {
  return (
    <p className="more">
      {remark}{" "}
      <button type="button" onClick={onClick}>
        {action}
      </button>
    </p>
  );
}

export function ShowMore({ shown, total, onClick }: { shown: number; total: number; onClick: () => void }) {
  return <More remark={`${exact(shown)} of ${exact(total)}`} onClick={onClick} />;
}

interface ListProps<Item> {
  name: string;
  items: Item[];
  usual?: number;
  children: (item: Item) => ReactNode;
}

export function List<Item>({ name, items, usual = 20, children }: ListProps<Item>) {
  const [shown, rest] = useFirstFew(name, items, usual);
  return (
    <>
      <ul className="list">
        {shown.map((item, at) => (
          <li key={at}>{children(item)}</li>
        ))}
      </ul>
      {rest}
    </>
  );
}

/** Its content is made only while it is open. */
export function Fold({
  title,
  name = title,
  children,
}: {
  title: string;
  name?: string;
  children: ReactNode;
}) {
  const [isOpen, setOpen] = useVisitState(`fold ${name}`, false);
  return (
    <details className="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}
