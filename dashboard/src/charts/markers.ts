import type uPlot from "uplot";

import { themeColour } from "../browser/theme";
import { CHART_FONT } from "./axes";
import type { Marker } from "./model";

/** A label that would run into an earlier one is left out; its line is still drawn. */
export function drawMarkers(plot: uPlot, markers: Marker[]): void {
  const { ctx: context, bbox } = plot;
  const [width, height] = [bbox.width / devicePixelRatio, bbox.height / devicePixelRatio];
  context.save();
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, bbox.left, bbox.top);
  context.beginPath();
  context.rect(-1, 0, width + 2, height);
  context.clip();
  Object.assign(context, {
    font: CHART_FONT,
    textAlign: "left",
    textBaseline: "top",
    lineWidth: 1,
  });
  context.setLineDash([3, 3]);

  let labelledUpTo = -Infinity;
  for (const marker of [...markers].sort((a, b) => a.at - b.at)) {
    const x = Math.round(plot.valToPos(marker.at, "x"));
    context.strokeStyle = context.fillStyle = themeColour(marker.tone);
    if (marker.until !== undefined) {
      context.globalAlpha = 0.1;
      context.fillRect(x, 0, plot.valToPos(marker.until, "x") - x, height);
      context.globalAlpha = 1;
    }
    if (x < -1 || x > width + 1) continue;
    context.beginPath();
    context.moveTo(x + 0.5, 0);
    context.lineTo(x + 0.5, height);
    context.stroke();
    const textWidth = context.measureText(marker.label).width;
    const left = x + 4 + textWidth > width ? x - 4 - textWidth : x + 4;
    if (left < labelledUpTo) continue;
    context.fillText(marker.label, left, 1);
    labelledUpTo = left + textWidth + 4;
  }
  context.restore();
}
