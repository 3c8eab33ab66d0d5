import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";

import { theme } from "../browser/theme";
import { count, number, precise } from "../format";
import { useStore } from "../store";
import { useSize } from "../widgets/useSize";
import { paletteColour, type ChartSpec, type Line } from "./model";
import { createPlot, dataOf, type Live } from "./plot";

/** `empty` says why there is nothing to draw, for when that is so. */
export function Chart({ empty = "Nothing to plot yet.", ...spec }: ChartSpec & { empty?: string }) {
  const hasValues = spec.lines.some((line) => line.values.some((value) => value != null));
  return hasValues ? <Plotted spec={spec} /> : <p class="chart blank">{empty}</p>;
}

/** The value at the cursor, or else the last. Lines that were joined have gaps, which it skips. */
function valueOf(line: Line, cursor: number | undefined): number | null | undefined {
  const upTo = cursor === undefined ? line.values : line.values.slice(0, cursor + 1);
  return upTo.findLast((value) => value != null);
}

function Plotted({ spec }: { spec: ChartSpec }) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const size = useSize(holder);
  const [cursor, onCursor] = useState<number>();
  const [zoom, setZoom] = useState<[number, number]>();
  const [hidden, setHidden] = useState<string[]>([]);

  const now: Live = { spec, zoom, onZoom: spec.onZoom ?? setZoom, onCursor };
  const live = useRef(now);
  live.current = now;

  const lines = spec.lines.map((line) => [line.label, line.colour]);
  const layout = JSON.stringify([useStore(theme), spec.scale, spec.shape, spec.xLabel, lines]);
  useLayoutEffect(() => {
    if (!holder.current) return;
    const created = (plot.current = createPlot(holder.current, () => live.current));
    return () => created.destroy();
  }, [layout]);
  useLayoutEffect(() => setZoom(undefined), [spec.xLabel]);
  useLayoutEffect(() => plot.current?.setData(dataOf(spec, hidden)), [layout, spec, hidden, zoom]);
  useLayoutEffect(() => {
    if (size.width > 0) plot.current?.setSize(size);
  }, [size]);

  const format = spec.format ?? (spec.scale === "log" || spec.lines.length > 2 ? number : precise);
  const x = cursor === undefined ? spec.x.at(-1) : spec.x[cursor];
  const toggle = (label: string) =>
    setHidden(hidden.includes(label) ? hidden.filter((it) => it !== label) : [...hidden, label]);
  const marked = (spec.markers ?? []).map((marker) => `${marker.label} at ${number(marker.at)}`);
  const description = `${spec.lines.map((line) => line.label).join(", ")} by ${spec.xLabel}`;

  return (
    <div class="chart">
      <div class="canvas" role="img" aria-label={[description, ...marked].join("; ")}>
        <div ref={holder} />
      </div>
      <div class="legend">
        {spec.lines.map((line, place) => (
          <button
            key={line.label}
            aria-pressed={!hidden.includes(line.label)}
            onClick={() => toggle(line.label)}
          >
            <i style={{ background: `var(--${paletteColour(line.colour ?? place)})` }} />
            {line.label} <b>{format(valueOf(line, cursor))}</b>
          </button>
        ))}
        <span class="push">
          {spec.xLabel} {spec.xLabel === "step" ? count(x) : number(x)}
        </span>
      </div>
    </div>
  );
}
