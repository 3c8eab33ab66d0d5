import { GitCompare, Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";

import { useResource } from "../api/useResource";
import { adjust, wholeNumber } from "../browser/route";
import { useTitle } from "../browser/useTitle";
import { Chart } from "../charts/Chart";
import { Choice, CopyLink, IconButton } from "../widgets/buttons";
import { Card } from "../widgets/Card";
import { Callout, Empty, Pending } from "../widgets/states";
import { CaseDifference } from "./CaseDifference";
import { labelled, loadEntrants, type Entrant } from "./entrants";
import { Outcomes } from "./Outcomes";
import { overlaysOf } from "./overlays";
import { RunPicker } from "./RunPicker";
import { Swatch } from "./SideBySide";

export function ComparePage({ query }: { query: URLSearchParams }) {
  const ids = [...new Set(query.getAll("run"))];
  const point = wholeNumber(query, "point");
  const loaded = useResource<{ ids: string[]; entrants: Entrant[] }>(
    JSON.stringify([ids, point]),
    async (signal, known) => ({
      ids,
      entrants: await loadEntrants(ids, point ?? 0, signal, known?.entrants),
    }),
    { every: 2, keepsStale: true },
  );
  const [isPicking, setPicking] = useState(false);
  useTitle("Compare");

  const toggle = (id: string) =>
    adjust({ run: ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id] });
  const entrants = labelled(loaded.data?.entrants ?? []);
  const missing = loaded.data?.ids.filter((id) => !entrants.some(({ run }) => run.id === id));
  const xLabel = query.get("x") === "time" ? "time" : "step";
  const choose = (
    <button class="button" onClick={() => setPicking(true)}>
      <Plus />
      Choose runs
    </button>
  );

  return (
    <div class="stack">
      <h1>Compare</h1>
      {isPicking && <RunPicker chosen={ids} onToggle={toggle} onClose={() => setPicking(false)} />}
      {ids.length === 0 && (
        <Empty icon={GitCompare} title="No runs chosen">
          <p>Choose two or more, to overlay their plots and see how their cases differ.</p>
          {choose}
        </Empty>
      )}
      {ids.length > 0 && (
        <div class="row">
          {entrants.map(({ run, label, colour }) => (
            <span key={run.id} class="chip">
              <Swatch colour={colour} />
              {label}
              <IconButton icon={X} label={`Remove ${label}`} onClick={() => toggle(run.id)} />
            </span>
          ))}
          {choose}
          <span class="push" />
          {entrants.some(({ series }) => series.some(({ profile }) => profile)) && (
            <input
              type="number"
              min={0}
              aria-label="Probe point to follow"
              placeholder="Probe point to follow"
              defaultValue={point}
              onChange={(event) => adjust({ point: event.currentTarget.value })}
            />
          )}
          <CopyLink />
          <Choice
            label="Horizontal axis"
            value={xLabel}
            options={[
              ["step", "By step"],
              ["time", "By time"],
            ]}
            onChange={(x) => adjust({ x })}
          />
        </div>
      )}
      {!loaded.data && ids.length > 0 && <Pending of={loaded} />}
      {missing?.map((id) => (
        <Callout key={id} tone="warn">
          The run {id} is gone or cannot be read.{" "}
          <button class="link" onClick={() => toggle(id)}>
            Leave it out
          </button>
        </Callout>
      ))}
      {entrants.length > 0 && (
        <>
          <div class="plots">
            {overlaysOf(entrants, xLabel, point !== undefined).map(({ title, spec }) => (
              <Card key={title} title={title}>
                <Chart {...spec} />
              </Card>
            ))}
          </div>
          <div class="halves">
            {entrants.length > 1 && (
              <CaseDifference
                entrants={entrants}
                showsAll={query.has("all")}
                onShowAll={(isOn) => adjust({ all: isOn ? 1 : undefined })}
              />
            )}
            <Outcomes entrants={entrants} />
          </div>
        </>
      )}
    </div>
  );
}
