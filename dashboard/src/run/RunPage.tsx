import { SearchX } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";

import { getRun } from "../api/routes";
import type { Run, Service } from "../api/types";
import { useResource } from "../api/useResource";
import { go, link, wholeNumber } from "../browser/route";
import { useKeys } from "../browser/useKeys";
import { FlowCard } from "../flow/FlowCard";
import { StoredCard } from "../flow/StoredCard";
import { capitalised } from "../format";
import { Boundary } from "../widgets/Boundary";
import { lazy } from "../widgets/lazy";
import { Callout, Empty, Pending } from "../widgets/states";
import { EventsTab } from "./EventsTab";
import { FilesTab } from "./FilesTab";
import { LogTab } from "./LogTab";
import { milestonesOf } from "./marks";
import { Overview } from "./Overview";
import { RunHeader } from "./RunHeader";
import { SeriesTab } from "./SeriesTab";
import { TimersTab } from "./TimersTab";
import { useHistory } from "./useHistory";
import type { RunView } from "./view";

const TABS = new Map<string, FunctionComponent<RunView>>([
  ["overview", Overview],
  ["flow", ({ run, query }) => <FlowCard run={run} query={query} isLarge />],
  ["fields", StoredCard],
  ["series", SeriesTab],
  ["events", EventsTab],
  ["timers", TimersTab],
  ["log", LogTab],
  ["files", FilesTab],
  ["case", lazy(async () => (await import("./CaseTab")).CaseTab)],
]);

interface Props {
  id: string;
  tab: string;
  query: URLSearchParams;
  service: Service;
}

export function RunPage(props: Props) {
  const run = useResource(props.id, (signal) => getRun(props.id, signal), { every: 1 });
  if (run.error?.status === 404) {
    return (
      <Empty icon={SearchX} title="There is no such run">
        <p>Its folder may have been moved or removed.</p>
        <a href={link([])}>Go to the runs</a>
      </Empty>
    );
  }
  return run.data ? <Found {...props} run={run.data} onTurn={run.refresh} /> : <Pending of={run} />;
}

function Found({ run, tab, query, service, onTurn }: Props & { run: Run; onTurn: () => void }) {
  const range = { from: wholeNumber(query, "from"), to: wholeNumber(query, "to") };
  const history = useHistory(run, range, onTurn);
  const marks = history.data?.marks;
  const milestones = useMemo(() => milestonesOf(marks ?? []), [marks]);
  const linkOf = (name: string) => link(["runs", run.id, ...(name === "overview" ? [] : [name])]);
  const names = [...TABS.keys()];
  useKeys(Object.fromEntries(names.map((name, index) => [index + 1, () => go(linkOf(name))])));

  const tabs = useRef<HTMLElement>(null);
  useEffect(() => {
    // Not scrollIntoView, which would also move the page.
    const bar = tabs.current;
    const current = bar?.querySelector<HTMLElement>("[aria-current]");
    if (!bar || !current) return;
    bar.scrollLeft = current.offsetLeft + (current.offsetWidth - bar.clientWidth) / 2;
  }, [tab]);

  const Tab = TABS.get(tab) ?? Overview;
  const alarms = milestones.filter(({ type }) => type === "fault" || type === "warning").length;
  return (
    <div class="stack">
      <RunHeader run={run} history={history.data} service={service} onActed={onTurn} />
      <nav ref={tabs} class="tabs" aria-label="Views of the run">
        {names.map((name) => (
          <a key={name} href={linkOf(name)} aria-current={name === tab ? "page" : undefined}>
            {capitalised(name)}
            {name === "events" && alarms > 0 && (
              <span class="tally" title="Faults and warnings">
                {alarms}
              </span>
            )}
          </a>
        ))}
      </nav>
      {history.data && history.error && history.error.status !== 0 && (
        <Callout tone="warn">The plots may be out of date. {history.error.message}</Callout>
      )}
      <Boundary key={tab}>
        {history.data ? (
          <Tab {...{ run, milestones, range, query }} history={history.data} />
        ) : (
          <Pending of={history} />
        )}
      </Boundary>
    </div>
  );
}
