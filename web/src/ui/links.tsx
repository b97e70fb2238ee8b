// Links between views. In a shared file, which has no other view, they are plain text.
import { createContext, use, type ReactNode } from "react";

import { address, eventAddress, fileAddress } from "../app/address";

export const HasServer = createContext(true);

export function Link({ to, children }: { to: string; children: ReactNode }) {
  return use(HasServer) ? <a href={to}>{children}</a> : children;
}

export function EventLink({
  session,
  seq,
  children,
}: {
  session: string;
  seq: number;
  children?: ReactNode;
}) {
  return <Link to={eventAddress(session, seq)}>{children ?? `#${seq}`}</Link>;
}

export function FileLink({ path, line }: { path: string; line?: number | null }) {
  return (
    <Link to={fileAddress(path, line)}>
      <code>{line ? `${path}:${line}` : path}</code>
    </Link>
  );
}

export function TaskLink({ id, title }: { id: number; title?: string }) {
  return <Link to={address("board", id)}>{title ? `#${id} ${title}` : `task ${id}`}</Link>;
}
