// From a ChartSpec to uPlot's data and options.

import uPlot from "uplot";

import type { Column } from "../api/types";
import { themeColour } from "../browser/theme";
import { axesOf, rangeOfX, rangeOfY } from "./axes";
import { drawMarkers } from "./markers";
import { paletteColour, type ChartSpec, type Line } from "./model";

const MOST_VISIBLE_POINTS = 40;
const LEAST_DRAG_PIXELS = 6;

/** A pile is drawn from its top down, so that each layer covers the lower part of the last. */
function inDrawingOrder<T>(spec: ChartSpec, items: T[]): T[] {
  return spec.shape === "stacked" ? [...items].reverse() : items;
}

export function dataOf(spec: ChartSpec, hidden: string[]): uPlot.AlignedData {
  const pile = spec.x.map(() => 0);
  const drawn = ({ label, values }: Line): Column =>
    spec.x.map((_, index) => {
      const value = values[index] ?? null;
      if (hidden.includes(label)) return null;
      if (spec.shape === "stacked") return (pile[index] = (pile[index] ?? 0) + (value ?? 0));
      if (spec.scale !== "log" || value === null) return value;
      return value > 0 ? Math.log10(value) : null;
    });
  return [spec.x, ...inDrawingOrder(spec, spec.lines.map(drawn))];
}

function seriesOf(spec: ChartSpec, line: Line, place: number): uPlot.Series {
  const colour = themeColour(paletteColour(line.colour ?? place));
  const isSparse = (plot: uPlot, index: number) =>
    [...(plot.data[index] ?? [])].filter((value) => value != null).length <= MOST_VISIBLE_POINTS;
  const points = { show: isSparse, size: 4, fill: colour };
  const common = { stroke: colour, width: 1.25, spanGaps: true, points };
  switch (spec.shape ?? "lines") {
    case "lines":
      return common;
    case "stairs":
      return { ...common, paths: uPlot.paths.stepped?.({ align: -1 }) };
    case "points":
      return { ...common, paths: () => null, points: { ...points, show: true, size: 6 } };
    case "stacked": {
      const paths = uPlot.paths.stepped?.({ align: -1 });
      return { ...common, width: 0, fill: colour, paths, points: { show: false } };
    }
  }
}

/** What may change without a new plot. */
export interface Live {
  spec: ChartSpec;
  zoom: [number, number] | undefined;
  onZoom: (range: [number, number] | undefined) => void;
  onCursor: (index: number | undefined) => void;
}

export function createPlot(parent: HTMLElement, live: () => Live): uPlot {
  const { spec } = live();
  function zoomToSelection(plot: uPlot) {
    const { left, width } = plot.select;
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width < LEAST_DRAG_PIXELS) return;
    live().onZoom([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
  }
  const options: uPlot.Options = {
    width: parent.clientWidth,
    height: parent.clientHeight,
    padding: [8, 16, 0, 0],
    pxAlign: 0,
    legend: { show: false },
    cursor: {
      y: false,
      drag: { setScale: false },
      bind: { dblclick: () => () => (live().onZoom(undefined), null) },
      ...(spec.syncKey && { sync: { key: spec.syncKey } }),
    },
    scales: {
      x: { time: false, range: () => rangeOfX(live().spec, live().zoom) },
      y: { range: (_plot, least, most) => rangeOfY(spec, least, most) },
    },
    axes: axesOf(spec),
    series: [
      {},
      ...inDrawingOrder(
        spec,
        spec.lines.map((line, place) => seriesOf(spec, line, place)),
      ),
    ],
    hooks: {
      draw: [(plot) => drawMarkers(plot, live().spec.markers ?? [])],
      setCursor: [(plot) => live().onCursor(plot.cursor.idx ?? undefined)],
      setSelect: [zoomToSelection],
    },
  };
  return new uPlot(options, undefined, parent);
}
