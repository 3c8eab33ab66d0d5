import { canonical } from "../cases/settings";
import { paletteColour } from "../charts/model";
import * as format from "../format";
import { link } from "../shell/route";
import { Toggle } from "../widgets/buttons";
import { Card } from "../widgets/Card";
import type { Labelled } from "./entrants";

type Cells = Map<string, string>;

export function Swatch({ colour }: { colour: number }) {
  return <i class="swatch" style={{ background: `var(--${paletteColour(colour)})` }} />;
}

const keysOf = (columns: Cells[]) => [...new Set(columns.flatMap((cells) => [...cells.keys()]))];

function differs(columns: Cells[], key: string, place: number): boolean {
  return canonical(columns[place]?.get(key) ?? "") !== canonical(columns[0]?.get(key) ?? "");
}

interface TableProps {
  entrants: Labelled[];
  columns: Cells[];
  keys: string[];
  /** Sets the values as code, and marks those that differ from the first run's. */
  isCase?: boolean;
}

function Table({ entrants, columns, keys, isCase = false }: TableProps) {
  return (
    <table class={`side-by-side ${isCase ? "of-cases" : ""}`}>
      <thead>
        <tr>
          <td />
          {entrants.map(({ run, label, colour }) => (
            <th key={run.id}>
              <Swatch colour={colour} /> <a href={link(["runs", run.id])}>{label}</a>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {keys.map((key) => (
          <tr key={key}>
            <th scope="row">{key}</th>
            {columns.map((cells, place) => {
              const value = cells.get(key) ?? <i>{isCase ? "not set" : format.UNKNOWN}</i>;
              const isMarked = isCase && differs(columns, key, place);
              return <td key={place}>{isMarked ? <mark>{value}</mark> : value}</td>;
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface DifferenceProps {
  entrants: Labelled[];
  showsAll: boolean;
  onShowAll: (showsAll: boolean) => void;
}

export function CaseDifference({ entrants, showsAll, onShowAll }: DifferenceProps) {
  const readable = entrants.filter(({ settings }) => settings);
  const columns = readable.flatMap(({ settings }) => settings ?? []);
  const all = keysOf(columns);
  const changed = all.filter((key) => columns.some((_, place) => differs(columns, key, place)));
  const keys = showsAll ? all : changed;
  return (
    <Card
      title="Difference of the cases"
      note={`${changed.length} of ${format.plural(all.length, "key")}`}
      tools={<Toggle label="All keys" isOn={showsAll} onChange={onShowAll} />}
      class="flush"
    >
      {keys.length > 0 && <Table entrants={readable} columns={columns} keys={keys} isCase />}
      {keys.length === 0 && readable.length > 1 && <p class="blank">The cases are the same.</p>}
      {entrants.map(
        ({ label, settings }) =>
          !settings && (
            <p key={label} class="blank">
              {label} has no case that can be read.
            </p>
          ),
      )}
    </Card>
  );
}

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
      <Table entrants={entrants} columns={columns} keys={keysOf(columns)} />
    </Card>
  );
}
