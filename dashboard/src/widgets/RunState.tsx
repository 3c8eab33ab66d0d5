import type { RunRow } from "../api/types";
import { capitalised, percent } from "../format";

export function StatusBadge({ run }: { run: RunRow }) {
  return <span class={`badge ${run.status}`}>{capitalised(run.status)}</span>;
}

/** A run with no known end shows a moving bar while it runs. */
export function ProgressBar({ run }: { run: RunRow }) {
  const share = run.progress;
  const isOpenEnded = share === null && run.status === "running";
  return (
    <div
      class={`progress ${run.status} ${isOpenEnded ? "open-ended" : ""}`}
      role="progressbar"
      aria-label="Progress"
      aria-valuenow={share === null ? undefined : Math.floor(100 * share)}
      title={percent(share)}
    >
      <div style={isOpenEnded ? {} : { width: `${100 * (share ?? 0)}%` }} />
    </div>
  );
}
