// The plots of a comparison: one for each quantity that any of the runs has.

import uPlot from "uplot";

import type { Column, Series, Steps } from "../api/types";
import type { ChartSpec } from "../charts/model";
import { profileOf } from "../charts/profile";
import { count, duration } from "../format";
import { convergenceOf } from "../run/convergence";
import { isSteady } from "../run/history";
import type { Labelled } from "./entrants";

type Axis = "step" | "time";
type Style = Pick<ChartSpec, "scale" | "format">;

interface Curve {
  title: string;
  style: Style & Pick<ChartSpec, "xLabel" | "syncKey">;
  x: Column;
  values: Column;
}

const COUNTED: Style = { scale: "from-zero", format: count };

function alongTheRun(source: Pick<Steps, Axis>, xLabel: Axis) {
  return (title: string, values: Column, style: Style = {}): Curve => ({
    title,
    values,
    x: source[xLabel],
    style: { ...style, xLabel, syncKey: "compare" },
  });
}

function curvesOfSteps(steps: Steps, xLabel: Axis): Curve[] {
  const curve = alongTheRun(steps, xLabel);
  const solves = Object.entries(steps.solves);
  return [
    ...solves.map(([name, it]) => curve(`Iterations: ${name}`, it.iterations, COUNTED)),
    curve("Time per step", steps.seconds, { scale: "from-zero", format: duration }),
    curve("Elements", steps.elements, COUNTED),
    ...solves.map(([name, it]) => curve(`Residual: ${name}`, it.residual, { scale: "log" })),
  ];
}

/** No point stands for a whole line of probes: the first often lies on a wall. */
function curvesOfSeries(series: Series, xLabel: Axis, isPointChosen: boolean): Curve[] {
  const curve = alongTheRun(series, xLabel);
  const histories = Object.entries(series.columns)
    .filter(([, values]) => values.length > 1)
    .map(([key, values]) => curve(`${series.name}: ${key}`, values));
  const profile = profileOf(series);
  if (!profile) return histories;
  const latest = profile.lines.map(({ label, values }) => ({
    title: `${series.name}: latest ${label} by ${profile.xLabel}`,
    values,
    x: profile.x,
    style: { xLabel: profile.xLabel },
  }));
  return isPointChosen ? [...latest, ...histories] : latest;
}

export function overlaysOf(entrants: Labelled[], xLabel: Axis, isPointChosen: boolean) {
  const curves = entrants.flatMap((entrant) =>
    [
      ...convergenceOf(entrant.run),
      ...(isSteady(entrant.history) ? [] : curvesOfSteps(entrant.history.steps, xLabel)),
      ...entrant.series.flatMap((series) => curvesOfSeries(series, xLabel, isPointChosen)),
    ].map((curve) => ({ ...curve, entrant })),
  );
  return [...new Set(curves.map(({ title }) => title))].map((title) => {
    const members = curves.filter((curve) => curve.title === title);
    const tables = members.map(({ x, values }): uPlot.AlignedData => [
      x.map((it) => it ?? 0),
      values,
    ]);
    const [x, ...columns] = uPlot.join(tables);
    const lines = members.map(({ entrant: { label, colour } }, place) => ({
      label,
      colour,
      values: Array.from(columns[place] ?? [], (value) => value ?? null),
    }));
    const spec: ChartSpec = { xLabel, ...members[0]?.style, x: Array.from(x), lines };
    return { title, spec };
  });
}
