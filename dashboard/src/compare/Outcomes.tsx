import * as format from "../format";
import { Card } from "../widgets/Card";
import type { Labelled } from "./entrants";
import { keysOf, SideBySide, type Cells } from "./SideBySide";

/** Unknowns a second, in steps or in a steady run's solves, and the cores that it took. */
function speedOf({ run: { summary, steps, dofs, ranks } }: Labelled) {
  const solving = Object.values(summary.solves ?? {}).reduce(
    (sum, it) => sum + (it.seconds ?? 0),
    0,
  );
  const seconds = steps ? (summary.seconds?.stepping ?? NaN) / steps : solving;
  return { rate: (dofs ?? NaN) / seconds, cores: (ranks ?? NaN) * (summary.threads ?? 1) };
}

function outcomeOf(entrant: Labelled, first: Labelled): Cells {
  const { run } = entrant;
  const { solves = {}, results = {} } = run.summary;
  const cells: Cells = new Map([
    ["State", format.capitalised(run.status)],
    ["Ranks", format.count(run.ranks)],
    ["Steps", format.count(run.steps)],
    ["Unknowns", format.count(run.dofs)],
    ["Wall time", format.duration(run.seconds)],
    ["Peak memory", format.bytes(run.summary.peak_rss_bytes)],
  ]);
  const [own, base] = [speedOf(entrant), speedOf(first)];
  const gain = own.rate / base.rate;
  if (Number.isFinite(gain) && gain > 0) {
    cells.set("Speed-up over the first", gain.toFixed(2));
    cells.set("Efficiency of a core", `${((100 * gain * base.cores) / own.cores).toFixed(0)}%`);
  }
  for (const [name, solve] of Object.entries(solves)) {
    cells.set(`Mean iterations: ${name}`, format.number(solve.iterations / solve.count));
    cells.set(`Solving: ${name}`, format.duration(solve.seconds));
    cells.set(`Set-up: ${name}`, format.duration(solve.setup_seconds));
  }
  for (const [name, values] of Object.entries(results)) {
    for (const [key, value] of Object.entries(values)) {
      if (typeof value === "number") cells.set(`${name}: ${key}`, format.precise(value));
    }
  }
  return cells;
}

export function Outcomes({ entrants }: { entrants: Labelled[] }) {
  const columns = entrants.map((entrant) => outcomeOf(entrant, entrants[0] ?? entrant));
  return (
    <Card title="Results" class="flush">
      <SideBySide entrants={entrants} columns={columns} keys={keysOf(columns)} />
    </Card>
  );
}
