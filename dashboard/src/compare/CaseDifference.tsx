import * as format from "../format";
import { Toggle } from "../widgets/buttons";
import { Card } from "../widgets/Card";
import type { Labelled } from "./entrants";
import { differs, keysOf, SideBySide } from "./SideBySide";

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
      {keys.length > 0 && <SideBySide entrants={readable} columns={columns} keys={keys} isCase />}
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
