import { link } from "../browser/route";
import { canonical } from "../cases/settings";
import { paletteColour } from "../charts/model";
import * as format from "../format";
import type { Labelled } from "./entrants";

export type Cells = Map<string, string>;

export function Swatch({ colour }: { colour: number }) {
  return <i class="swatch" style={{ background: `var(--${paletteColour(colour)})` }} />;
}

export const keysOf = (columns: Cells[]) => [
  ...new Set(columns.flatMap((cells) => [...cells.keys()])),
];

export function differs(columns: Cells[], key: string, place: number): boolean {
  return canonical(columns[place]?.get(key) ?? "") !== canonical(columns[0]?.get(key) ?? "");
}

interface Props {
  entrants: Labelled[];
  columns: Cells[];
  keys: string[];
  /** Sets the values as code, and marks those that differ from the first run's. */
  isCase?: boolean;
}

/** A column for each run. */
export function SideBySide({ entrants, columns, keys, isCase = false }: Props) {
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
