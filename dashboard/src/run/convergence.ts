// The residual of each iteration, for the solves that a case has asked a history of.

import type { Run } from "../api/types";

export function convergenceOf({ summary }: Run) {
  return Object.entries(summary.solves ?? {}).flatMap(([solve, { history, history_stride }]) => {
    if (!Array.isArray(history) || history.length === 0) return [];
    return {
      solve,
      title: `Convergence: ${solve}`,
      x: history.map((_, index) => index * (history_stride ?? 1)),
      // A logarithmic axis has no zero.
      values: history.map((residual) => residual || null),
      style: { xLabel: "iteration", scale: "log" } as const,
    };
  });
}
