// The site's frame, and the page that the URL's fragment selects.

import { render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ErrorMessage } from "./components";
import { LinkError, formatFragment, formatUrl, isEmbedded, parseFragment, type Route } from "./links";
import { CoursePage, PracticePage } from "./quiz/course-page";
import { PuzzleSetPage } from "./quiz/puzzle-set-page";
import { site } from "./site";
import { STORAGE_KEYS, loadDraft, subscribeToStorageErrors } from "./storage";
import { Workspace } from "./workspace/workspace";

const NAVIGATION_ITEMS: { label: string; route: Route; pages: Route["page"][] }[] = [
  { label: "Playground", route: { page: "draft" }, pages: ["draft", "program"] },
  { label: "Course", route: { page: "course", puzzleId: null }, pages: ["course"] },
  { label: "Practice", route: { page: "practice", topic: null }, pages: ["practice"] },
];

function Page({ route }: { route: Route | LinkError }) {
  if (route instanceof LinkError) {
    return (
      <main class="link-error">
        <ErrorMessage text={`This link cannot be opened. ${route.message}`} />
        <a class="button" href="#">
          Go to the playground
        </a>
      </main>
    );
  }
  switch (route.page) {
    case "draft": {
      const example = { program: site.examples[0].program, mode: "orders", orderIndex: 0, stepIndex: 0 } as const;
      return <Workspace initialState={loadDraft() ?? example} isDraft={true} />;
    }
    case "program":
      return <Workspace initialState={route.state} isDraft={false} />;
    case "puzzles":
      return <PuzzleSetPage programs={route.programs} />;
    case "course":
      return <CoursePage puzzleId={route.puzzleId} />;
    case "practice":
      return <PracticePage topic={route.topic} />;
  }
}

function Header({ route }: { route: Route | LinkError }) {
  const isCurrent = (pages: Route["page"][]) => !(route instanceof LinkError) && pages.includes(route.page);
  return (
    <header class="site-header">
      <h1>
        <img src={document.querySelector<HTMLLinkElement>("link[rel=icon]")!.href} alt="" width={24} height={24} />
        loopdsl
      </h1>
      <p class="tagline">Every order that the event loop can print, and why</p>
      {isEmbedded ? (
        <button class="button" onClick={() => open(formatUrl(location.hash), "_blank", "noopener")}>
          Open in a new tab
        </button>
      ) : (
        <nav aria-label="Pages">
          {NAVIGATION_ITEMS.map((item) => (
            <a href={formatFragment(item.route)} aria-current={isCurrent(item.pages) ? "page" : undefined}>
              {item.label}
            </a>
          ))}
        </nav>
      )}
    </header>
  );
}

function App() {
  const [{ route, visitCount }, setVisit] = useState(() => ({ route: parseFragment(location.hash), visitCount: 0 }));
  const [storageError, setStorageError] = useState<string | null>(null);
  useLayoutEffect(() => {
    const openFragment = () =>
      setVisit((visit) => ({ route: parseFragment(location.hash), visitCount: visit.visitCount + 1 }));
    subscribeToStorageErrors(setStorageError);
    addEventListener("hashchange", openFragment);
    // Without this, an edit here would overwrite what another tab has written.
    addEventListener("storage", ({ key }) => key === STORAGE_KEYS.draft && location.hash === "" && openFragment());
  }, []);
  // The course keeps its list of chapters, and the focus in it, from one puzzle to the next.
  const pageKey = !(route instanceof LinkError) && route.page === "course" ? route.page : visitCount;
  return (
    <>
      <Header route={route} />
      {storageError && <ErrorMessage text={storageError} />}
      <Page key={pageKey} route={route} />
    </>
  );
}

render(<App />, document.getElementById("app")!);

// A page that is not served securely, or whose storage is disabled, has no service worker, and works only online.
addEventListener("load", () => void navigator.serviceWorker?.register("service-worker.js").catch(console.warn));
