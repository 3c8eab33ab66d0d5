// The ranges and the ticks of a chart. A log scale is a linear one over exponents, which copes
// with any residual from 1e-300 to 1e300.

import type uPlot from "uplot";

import { themeColour } from "../browser/theme";
import { count, significant } from "../format";
import type { ChartSpec } from "./model";

export const CHART_FONT = "11px Inter, system-ui, sans-serif";

const WHOLE_INCREMENTS = Array.from({ length: 15 }, (_, power) =>
  [1, 2, 5].map((digit) => digit * 10 ** power),
).flat();

/** The library passes null where there are no values. */
type Bound = number | null;

export function rangeOfY(spec: ChartSpec, least: Bound, most: Bound): [number, number] {
  if (least === null || most === null) return [0, 1];
  if (spec.scale === "log") return [Math.floor(least - 0.05), Math.ceil(most + 0.05)];
  // The room above the values is for the markers' labels.
  if (spec.scale === "from-zero") return [0, 1.15 * most || 1];
  const size = Math.max(Math.abs(least), Math.abs(most));
  const margin = most - least > 1e-12 * size ? 0.1 * (most - least) : 0.05 * size || 1;
  return [least - margin, most + margin];
}

export function rangeOfX(spec: ChartSpec, zoom: [number, number] | undefined): [number, number] {
  const [first, last] = zoom ?? spec.xRange ?? [spec.x[0] ?? 0, spec.x.at(-1) ?? 1];
  return first < last ? [first, last] : [first - 1, first + 1];
}

/** With the fewest digits that tell the ticks apart. */
function distinctLabels(ticks: number[]): string[] {
  const gap = Math.abs((ticks[1] ?? Infinity) - (ticks[0] ?? 0));
  const size = Math.max(...ticks.map(Math.abs));
  const digits = Math.min(15, Math.max(3, Math.ceil(Math.log10(size / gap)) + 2));
  return ticks.map((tick) => significant(Math.abs(tick) < 1e-6 * gap ? 0 : tick, digits));
}

function labelsOfY(spec: ChartSpec, ticks: number[]): string[] {
  if (spec.scale === "log") return ticks.map((exponent) => `1e${exponent}`);
  return spec.format ? ticks.map(spec.format) : distinctLabels(ticks);
}

export function axesOf(spec: ChartSpec): uPlot.Axis[] {
  const common = { font: CHART_FONT, stroke: themeColour("muted"), ticks: { show: false } };
  const xIsWhole = spec.xLabel === "step" || spec.xLabel === "point";
  const yIsWhole = spec.scale === "log" || spec.format === count;
  return [
    {
      ...common,
      size: 24,
      space: xIsWhole ? 40 + 4 * count(spec.x.at(-1)).length : 70,
      grid: { show: false },
      ...(xIsWhole && { incrs: WHOLE_INCREMENTS }),
      values: (_plot, ticks) => (xIsWhole ? ticks.map(count) : distinctLabels(ticks)),
    },
    {
      ...common,
      space: 28,
      grid: { stroke: themeColour("grid"), width: 1 },
      ...(yIsWhole && { incrs: WHOLE_INCREMENTS }),
      values: (_plot, ticks) => labelsOfY(spec, ticks),
      size: (_plot, labels: string[] | null) =>
        Math.max(44, 10 + 6.6 * Math.max(0, ...(labels ?? []).map((label) => label.length))),
    },
  ];
}
