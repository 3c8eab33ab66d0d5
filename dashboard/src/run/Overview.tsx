import { Hourglass, ZoomOut } from "lucide-preact";

import { isLive } from "../api/types";
import { adjust } from "../browser/route";
import { Chart } from "../charts/Chart";
import { FlowCard } from "../flow/FlowCard";
import { count } from "../format";
import { Card } from "../widgets/Card";
import { Empty } from "../widgets/states";
import { convergenceOf } from "./convergence";
import { isSteady } from "./history";
import { markersOf } from "./marks";
import { RankMap } from "./RankMap";
import { SteadyCards } from "./SteadyCards";
import { stepCharts } from "./stepCharts";
import { Timeline } from "./Timeline";
import { spanOf, type RunView } from "./view";

function zoom(range: [number, number] | undefined): void {
  adjust({
    from: range && Math.max(0, Math.floor(range[0])),
    to: range && Math.max(0, Math.ceil(range[1])),
  });
}

export function Overview(view: RunView) {
  const { run, history, milestones, range, query } = view;
  if (history.seq === 0) {
    return (
      <Empty icon={Hourglass} title={isLive(run) ? "No steps yet" : "This run has no events"}>
        {isLive(run) && <p>The plots appear as soon as the run begins.</p>}
      </Empty>
    );
  }
  const ranks = <RankMap run={run} processes={history.processes} milestones={milestones} />;
  const convergence = convergenceOf(run).map(({ solve, title, x, values, style }) => (
    <Card key={title} title={title} note="the latest solve">
      <Chart x={x} lines={[{ label: solve, values }]} {...style} />
    </Card>
  ));
  if (isSteady(history)) {
    return (
      <div class="overview">
        <FlowCard run={run} query={query} />
        <SteadyCards history={history} />
        {convergence}
        {ranks}
      </div>
    );
  }
  const span = spanOf(view);
  const shared = {
    xLabel: "step",
    xRange: span,
    markers: markersOf(milestones),
    syncKey: "run",
    onZoom: zoom,
  };
  const isZoomed = range.from !== undefined || range.to !== undefined;

  return (
    <>
      {isZoomed && (
        <div class="row">
          <span>
            Steps {count(span[0])} to {count(span[1])}
          </span>
          <button class="button" onClick={() => zoom(undefined)}>
            <ZoomOut />
            Show all steps
          </button>
        </div>
      )}
      <div class="overview">
        <FlowCard run={run} query={query} />
        {stepCharts(history, milestones, isLive(run)).map(({ title, note, ...chart }) => (
          <Card key={title} title={title} note={note}>
            <Chart {...shared} {...chart} />
          </Card>
        ))}
        {convergence}
        <Timeline run={run} milestones={milestones} leftOut={history.marks_left_out} span={span} />
        {ranks}
      </div>
      <p class="muted small">
        Drag across a plot to zoom in, and double-click to zoom out.{" "}
        {history.stride > 1 && `Each point shows the worst of ${count(history.stride)} reports.`}
      </p>
    </>
  );
}
