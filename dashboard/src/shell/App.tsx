import { Compass, WifiOff } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { connection } from "../api/http";
import { getService } from "../api/routes";
import type { Service } from "../api/types";
import { useResource } from "../api/useResource";
import { link, route, type Route } from "../browser/route";
import { RunPage } from "../run/RunPage";
import { RunsPage } from "../runs/RunsPage";
import { useStore } from "../store";
import { Boundary } from "../widgets/Boundary";
import { lazy } from "../widgets/lazy";
import { Empty, Pending } from "../widgets/states";
import { SignIn } from "./SignIn";
import { TopBar } from "./TopBar";

const EditorPage = lazy(async () => (await import("../editor/EditorPage")).EditorPage);
const ComparePage = lazy(async () => (await import("../compare/ComparePage")).ComparePage);

export function App() {
  return useStore(connection) === "signed-out" ? <SignIn /> : <SignedIn />;
}

function SignedIn() {
  const current = useStore(route);
  const isOffline = useStore(connection) === "offline";
  const service = useResource("service", getService, { every: 4 });
  const main = useRef<HTMLElement>(null);
  const page = current.path.slice(0, 2).join("/");

  useLayoutEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <>
      <TopBar section={current.path[0] ?? "runs"} service={service.data} />
      {isOffline && (
        <div class="offline" role="alert">
          <WifiOff />
          <strong>Disconnected from the service.</strong> Runs go on without it, and this page
          catches up when it is back.
        </div>
      )}
      <main ref={main} tabIndex={-1}>
        <Boundary key={page}>
          {service.data ? (
            <Page route={current} service={service.data} />
          ) : (
            <Pending of={service} />
          )}
        </Boundary>
      </main>
    </>
  );
}

function Page({ route: { path, query }, service }: { route: Route; service: Service }) {
  const [section = "runs", id, tab = "overview"] = path;
  if (section === "new") return <EditorPage query={query} service={service} />;
  if (section === "compare") return <ComparePage query={query} />;
  if (section === "runs" && id)
    return <RunPage id={id} tab={tab} query={query} service={service} />;
  if (section === "runs") return <RunsPage query={query} service={service} />;
  return (
    <Empty icon={Compass} title="There is no such page">
      <a href={link([])}>Go to the runs</a>
    </Empty>
  );
}
