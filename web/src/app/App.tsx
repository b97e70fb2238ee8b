// The served page: its bar, and the view that the address names.
import { useEffect, useLayoutEffect, type ComponentType } from "react";

import { BoardView } from "../board/BoardView";
import { CompareRuns } from "../profile/CompareRuns";
import { ProfileView } from "../profile/ProfileView";
import { SessionView } from "../reader/SessionView";
import { Fallible } from "../ui/Fallible";
import { Empty } from "../ui/parts";
import { FileView } from "../views/FileView";
import { FixView } from "../views/FixView";
import { HomeView } from "../views/HomeView";
import { QueryView } from "../views/QueryView";
import { SearchView } from "../views/SearchView";
import { TestsView } from "../views/TestsView";
import { UsageView } from "../views/UsageView";
import { address, usePlace, type Place } from "./address";
import { useKeys } from "./keys";
import { KnownProject } from "./KnownProject";
import { useScrollMemory } from "./memory";
import { ProjectChoice } from "./ProjectChoice";
import { restoreTheme, switchTheme } from "./theme";

interface View {
  name: string;
  title: string;
  Content: ComponentType<Place>;
  /** Those with a key are in the bar. */
  shortcut?: string;
}

const views: View[] = [
  { name: "", title: "Home", Content: HomeView, shortcut: "0" },
  { name: "search", title: "Search", Content: SearchView, shortcut: "1" },
  { name: "board", title: "Board", Content: BoardView, shortcut: "2" },
  { name: "why", title: "Files", Content: FileView, shortcut: "3" },
  { name: "fix", title: "Fixes", Content: FixView, shortcut: "4" },
  { name: "tests", title: "Tests", Content: TestsView, shortcut: "5" },
  { name: "usage", title: "Usage", Content: UsageView, shortcut: "6" },
  { name: "query", title: "Query", Content: QueryView, shortcut: "7" },
  { name: "profile", title: "Profile", Content: ProfileView, shortcut: "8" },
  { name: "compare", title: "Compare runs", Content: CompareRuns },
  { name: "session", title: "Session", Content: SessionView },
];

function Bar({ shown }: { shown?: View }) {
  return (
    <header className="bar">
      <a className="brand" href={address("")}>
        Annals
      </a>
      <ProjectChoice />
      <nav aria-label="Views">
        {views
          .filter(({ shortcut }) => shortcut)
          .map((view) => (
            <a
              key={view.name}
              href={address(view.name)}
              title={`Key ${view.shortcut}`}
              aria-keyshortcuts={view.shortcut}
              aria-current={view === shown ? "page" : undefined}
            >
              {view.title}
            </a>
          ))}
      </nav>
      <button id="theme" className="quiet" aria-label="Switch between light and dark" onClick={switchTheme}>
        ◐
      </button>
    </header>
  );
}

export function App() {
  const place = usePlace();
  const wanted = place.view === "" && place.params.query ? "search" : place.view;
  const view = views.find(({ name }) => name === wanted);
  const project = place.params.project ?? "";
  // A task opens beside the board, which stays as it is.
  const subject = `${project} ${wanted} ${wanted === "board" ? "" : place.id}`;
  useKeys();
  useScrollMemory(subject);
  useLayoutEffect(restoreTheme, []);
  useEffect(() => {
    document.title = `${view?.title ?? "Not found"} · Annals`;
  }, [view]);
  return (
    <>
      <Bar shown={view} />
      <main key={subject}>
        <KnownProject project={project}>
          <Fallible>{view ? <view.Content {...place} /> : <Empty>There is no such view.</Empty>}</Fallible>
        </KnownProject>
      </main>
    </>
  );
}
