import { hasBegun, type Run, type Service } from "../api/types";
import { link } from "../browser/route";
import { useTitle } from "../browser/useTitle";
import * as format from "../format";
import { ProgressBar, StatusBadge } from "../widgets/RunState";
import { Callout } from "../widgets/states";
import { Actions } from "./Actions";
import { isSteady, type LiveHistory } from "./history";

interface Props {
  run: Run;
  history: LiveHistory | undefined;
  service: Service;
  onActed: () => void;
}

export function RunHeader({ run, history, service, onActed }: Props) {
  const isRunning = run.status === "running";
  // The stream is ahead of the summary, which is written every few seconds.
  const latest = isRunning ? history?.latest : undefined;
  const of = (end: string) => (end === format.UNKNOWN ? "" : `of ${end}`);
  const position = [
    ["Step", format.count(latest?.step ?? run.steps), of(format.count(history?.end_step))],
    ["Time", format.number(latest?.time ?? run.time), of(format.number(history?.end_time))],
  ];
  const { recoveries } = run.summary;
  const figures = [
    ...(history && isSteady(history) ? [] : position),
    ["Elements", format.count(latest?.elements ?? run.elements)],
    ["Unknowns", format.count(run.dofs)],
    ["Memory", format.bytes(run.summary.peak_rss_bytes)],
    ...(recoveries ? [["Recoveries", format.count(recoveries)]] : []),
    ["Wall time", format.duration(run.seconds)],
    ["Time left", format.estimate(isRunning ? run.seconds_left : null)],
  ];
  const origin = [
    run.ranks !== null && format.plural(run.ranks, "rank"),
    run.job_id ? `${run.launcher ?? "batch"} job ${run.job_id}` : run.launcher,
    run.folder !== run.name && run.folder,
  ];
  const state = isRunning && run.progress !== null ? format.percent(run.progress) : run.status;
  useTitle(`${run.name} (${state})`);

  return (
    <>
      <header class="run-header">
        <div>
          <div class="row">
            <h1>{run.name}</h1>
            <StatusBadge run={run} />
          </div>
          <p class="muted">{origin.filter(Boolean).join(" · ")}</p>
        </div>
        <Actions run={run} service={service} onActed={onActed} />
      </header>
      <Standing run={run} />
      <div class="card figures">
        <dl>
          {figures.map(([name, value, rest]) => (
            <div key={name} role="group" aria-label={name}>
              <dt>{name}</dt>
              <dd>
                <b>{value}</b> {rest}
              </dd>
            </div>
          ))}
        </dl>
        <ProgressBar run={run} />
      </div>
    </>
  );
}

const WHY_STOPPED: Record<string, string> = {
  request: "Stopped on request, after a checkpoint.",
  signal: "Stopped by a signal, after a checkpoint.",
  walltime: "Stopped at its wall-time limit, after a checkpoint.",
  cancelled: "Cancelled before it began.",
};

/** Why the run is not running, unless it has simply completed. */
function Standing({ run }: { run: Run }) {
  const reason = run.reason ? ` (${run.reason})` : "";
  switch (run.status) {
    case "failed":
      return (
        <Callout tone="bad">
          <strong>
            {run.reason === "launch" ? "The job could not be started." : `The run failed${reason}.`}
          </strong>{" "}
          {hasBegun(run) && <a href={link(["runs", run.id, "log"])}>See the log</a>}
          <p>{run.message}</p>
        </Callout>
      );
    case "stopped":
      return (
        <Callout tone="info">
          {WHY_STOPPED[run.reason ?? ""] ?? `Stopped${reason}. ${run.message}`}
        </Callout>
      );
    case "queued":
      return <Callout tone="info">Waiting to start. {run.message}</Callout>;
    default:
      return null;
  }
}
