import { useRef } from "preact/hooks";

import type { RunRow } from "../api/types";
import { link } from "../browser/route";
import { useKeys } from "../browser/useKeys";
import * as format from "../format";
import { ProgressBar, StatusBadge } from "../widgets/RunState";

interface Props {
  runs: RunRow[];
  selected: string[];
  onSelect: (ids: string[]) => void;
}

export function RunTable({ runs, selected, onSelect }: Props) {
  const body = useRef<HTMLTableSectionElement>(null);
  const rows = () => [...(body.current?.rows ?? [])];
  const focused = () => rows().findIndex((row) => row.contains(document.activeElement));
  const moveFocus = (by: number) =>
    rows()[Math.max(0, focused() + by)]?.querySelector("a")?.focus();
  const toggle = (run: RunRow | undefined) => {
    if (!run) return;
    const others = selected.filter((id) => id !== run.id);
    onSelect(others.length < selected.length ? others : [...selected, run.id]);
  };
  const shown = runs.map(({ id }) => id);
  const hasAll = shown.every((id) => selected.includes(id));
  const toggleAll = () =>
    onSelect([...selected.filter((id) => !shown.includes(id)), ...(hasAll ? [] : shown)]);
  useKeys({ j: () => moveFocus(1), k: () => moveFocus(-1), x: () => toggle(runs[focused()]) });

  return (
    <div class="card flush">
      <table class="runs" aria-label="Runs">
        <thead>
          <tr>
            <th>
              <input
                type="checkbox"
                aria-label="Select all on this page"
                checked={hasAll}
                onChange={toggleAll}
              />
            </th>
            <th>Name</th>
            <th>State</th>
            <th>Progress</th>
            <th class="numeric">Time left</th>
            <th class="numeric">Steps</th>
            <th class="numeric">Elements</th>
            <th class="numeric">Ranks</th>
            <th class="numeric">Wall time</th>
            <th class="numeric">Created</th>
          </tr>
        </thead>
        <tbody ref={body}>
          {runs.map((run) => (
            <tr key={run.id}>
              <td>
                <input
                  type="checkbox"
                  aria-label={`Select ${run.name}`}
                  checked={selected.includes(run.id)}
                  onChange={() => toggle(run)}
                />
              </td>
              <Cells run={run} />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cells({ run }: { run: RunRow }) {
  const detail = run.status === "failed" && run.message ? run.message : run.folder;
  return (
    <>
      <td class="name">
        <a class="run-name" href={link(["runs", run.id])}>
          {run.name}
        </a>
        {detail !== run.name && <div title={detail}>{detail}</div>}
      </td>
      <td>
        <StatusBadge run={run} />
      </td>
      <td>
        <div class="meter">
          <ProgressBar run={run} />
          <span>{format.percent(run.progress)}</span>
        </div>
      </td>
      <td class="numeric">{format.estimate(run.status === "running" ? run.seconds_left : null)}</td>
      <td class="numeric">{format.count(run.steps)}</td>
      <td class="numeric">{format.count(run.elements)}</td>
      <td class="numeric">{format.count(run.ranks)}</td>
      <td class="numeric">{format.duration(run.seconds)}</td>
      <td class="numeric muted" title={format.moment(run.created)}>
        {format.ago(run.created)}
      </td>
    </>
  );
}
