import { GitCompare, Search, SearchX, Waves } from "lucide-preact";
import { useRef, useState } from "preact/hooks";

import { listRuns } from "../api/routes";
import { STATUSES, type Service } from "../api/types";
import { useResource } from "../api/useResource";
import { adjust, go, link, wholeNumber } from "../browser/route";
import { useKeys } from "../browser/useKeys";
import { useTitle } from "../browser/useTitle";
import { capitalised } from "../format";
import { Choice } from "../widgets/buttons";
import { Pager } from "../widgets/Pager";
import { Empty, Pending } from "../widgets/states";
import { RunTable } from "./RunTable";

const PAGE_SIZE = 50;

export function RunsPage({ query, service }: { query: URLSearchParams; service: Service }) {
  const search = query.get("search") ?? "";
  const status = STATUSES.find((known) => known === query.get("status")) ?? "";
  const offset = wholeNumber(query, "offset") ?? 0;
  const wanted = { search, status, offset, limit: PAGE_SIZE };
  const list = useResource(JSON.stringify(wanted), (signal) => listRuns(wanted, signal), {
    every: 1,
    keepsStale: true,
  });
  const [selected, setSelected] = useState<string[]>([]);
  const searchBox = useRef<HTMLInputElement>(null);
  const compare = () => go(link(["compare"], { run: selected }));
  useTitle("Runs");
  useKeys({ "/": () => searchBox.current?.select(), c: compare });

  const counts = list.data?.counts;
  const all = counts && Object.values(counts).reduce((sum, part) => sum + part, 0);
  if (all === 0) return <NoRuns folder={service.data} />;

  return (
    <div class="stack">
      <h1>Runs</h1>
      <div class="row">
        <label class="search">
          <Search />
          <input
            ref={searchBox}
            type="search"
            aria-label="Search runs"
            placeholder="Search runs"
            value={search}
            onInput={(event) => adjust({ search: event.currentTarget.value, offset: undefined })}
            onKeyDown={(event) => {
              if (event.key === "Enter") document.querySelector<HTMLElement>(".run-name")?.focus();
            }}
          />
          <kbd>/</kbd>
        </label>
        <Choice
          label="State"
          value={status}
          options={[
            ["", "All", all],
            ...STATUSES.map((name) => [name, capitalised(name), counts?.[name]] as const),
          ]}
          onChange={(chosen) => adjust({ status: chosen, offset: undefined })}
        />
        <button class="button push" disabled={selected.length < 2} onClick={compare}>
          <GitCompare />
          {selected.length < 2 ? "Select runs to compare" : `Compare ${selected.length} runs`}
        </button>
      </div>
      {!list.data ? (
        <Pending of={list} />
      ) : list.data.runs.length === 0 ? (
        <Empty icon={SearchX} title="No run matches">
          <a href={link([])}>Show all runs</a>
        </Empty>
      ) : (
        <>
          <RunTable runs={list.data.runs} selected={selected} onSelect={setSelected} />
          <Pager
            offset={offset}
            size={PAGE_SIZE}
            total={list.data.total}
            labels={["Newer runs", "Older runs"]}
          />
        </>
      )}
    </div>
  );
}

function NoRuns({ folder }: { folder: string }) {
  return (
    <Empty icon={Waves} title="No runs yet">
      <p>
        Pick an example and launch it. Any run that <code>weald run</code> writes under{" "}
        <code>{folder}</code> shows here too.
      </p>
      <a class="button primary" href={link(["new"])}>
        Start from an example
      </a>
    </Empty>
  );
}
