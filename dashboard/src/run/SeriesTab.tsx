import { ChartLine } from "lucide-preact";

import { fileUrl, getSeries, listSeries } from "../api/routes";
import { isLive, type Column, type Series } from "../api/types";
import { useResource } from "../api/useResource";
import { adjust } from "../browser/route";
import { Chart } from "../charts/Chart";
import { firstAtLeast, PALETTE_SIZE, type Line } from "../charts/model";
import { profileOf } from "../charts/profile";
import { count, plural, precise } from "../format";
import { Choice, DownloadLink, Toggle } from "../widgets/buttons";
import { Card, Facts } from "../widgets/Card";
import { Empty, Pending } from "../widgets/states";
import { markersOf } from "./marks";
import type { RunView } from "./view";

export function SeriesTab(view: RunView) {
  const { run, query } = view;
  const list = useResource(run.id, (signal) => listSeries(run.id, signal), {
    every: isLive(run) ? 0.5 : Infinity,
    revision: isLive(run) || run.updated,
  });
  if (!list.data) return <Pending of={list} />;
  if (list.data.length === 0) {
    return (
      <Empty icon={ChartLine} title="No series yet">
        <p>
          Outputs such as <code>integrals</code>, <code>probes</code> and <code>error</code> write
          them. One without <code>every</code> is sampled only at the end.
        </p>
      </Empty>
    );
  }
  return (
    <>
      <div class="row">
        <Choice
          label="Horizontal axis"
          value={query.get("x") ?? ""}
          options={[
            ["", "By time"],
            ["step", "By step"],
          ]}
          onChange={(x) => adjust({ x })}
        />
        <Toggle
          label="Log scale"
          isOn={query.has("log")}
          onChange={(isOn) => adjust({ log: isOn ? 1 : undefined })}
        />
      </div>
      {list.data.map(({ name, bytes }) => (
        <OneSeries key={name} {...view} name={name} bytes={bytes} />
      ))}
    </>
  );
}

/** If a probe has more points than there are colours, that many from its first to its last. */
function spreadPoints({ profile }: Series): number[] {
  const last = (profile?.point?.length ?? 0) - 1;
  if (last < PALETTE_SIZE) return [];
  return Array.from({ length: PALETTE_SIZE }, (_, at) =>
    Math.round((at * last) / (PALETTE_SIZE - 1)),
  );
}

function OneSeries({ name, bytes, ...view }: RunView & { name: string; bytes: number }) {
  const { run, query } = view;
  const pointsKey = `points.${name}`;
  const point = query.get(pointsKey)?.match(/\d+/g) ?? [];
  const series = useResource<Series>(
    point.join(),
    async (signal, known) => {
      const load = (points: (string | number)[]) =>
        getSeries(run.id, name, { point: points }, signal);
      if (point.length > 0) return load(point);
      const shape = known ?? (await load([]));
      const spread = spreadPoints(shape);
      return known || spread.length > 0 ? load(spread) : shape;
    },
    { revision: bytes, keepsStale: true },
  );
  return (
    <section class="stack tight" aria-label={`Series ${name}`}>
      <div class="row">
        <h2>{name}</h2>
        {series.data && <span class="muted">{plural(series.data.count, "sample")}</span>}
        <span class="push" />
        {(series.data?.profile || point.length > 0) && (
          <input
            aria-label="Points to plot"
            placeholder="Points, such as 0, 5, 40"
            defaultValue={point.join(", ")}
            onChange={(event) => adjust({ [pointsKey]: event.currentTarget.value })}
          />
        )}
        <DownloadLink href={fileUrl(run.id, `series/${name}.csv`)} text="CSV" />
      </div>
      {series.data ? <Plots {...view} series={series.data} /> : <Pending of={series} />}
    </section>
  );
}

/** The points of a probe share a plot. Other columns differ in their units, and have one each. */
function groupsOf(columns: Record<string, Column>): Map<string, Line[]> {
  const groups = new Map<string, Line[]>();
  for (const [label, values] of Object.entries(columns)) {
    const [, title = label, point] = /^(.*)\[(\d+)\]$/.exec(label) ?? [];
    const line = { label: point ? `point ${point}` : label, values };
    groups.set(title, [...(groups.get(title) ?? []), line]);
  }
  return groups;
}

function Plots({ series, milestones, query }: RunView & { series: Series }) {
  const xLabel = query.get("x") === "step" ? "step" : "time";
  const x = series[xLabel];
  const scale = query.has("log") ? "log" : "linear";
  const timeAt = (step: number) => series.time[firstAtLeast(series.step, step)] ?? x.at(-1) ?? 0;
  const markers = markersOf(milestones, xLabel === "time" ? timeAt : undefined);
  const atStep = `at step ${count(series.step.at(-1))}`;
  const profile = profileOf(series);
  const isTable = x.length < 2;
  return (
    <div class="plots">
      {isTable ? (
        <Card title="Values" note={atStep}>
          <Facts facts={Object.entries(series.columns).map(([key, it]) => [key, precise(it[0])])} />
        </Card>
      ) : (
        [...groupsOf(series.columns)].map(([title, lines]) => (
          <Card key={title} title={title}>
            <Chart {...{ x, xLabel, lines, scale, markers }} syncKey="series" />
          </Card>
        ))
      )}
      {profile && (
        <Card title="Along the points" note={atStep}>
          <Chart {...profile} />
        </Card>
      )}
    </div>
  );
}
