// Controls whose values stand in the address.

import { adjust } from "../browser/route";
import { Toggle } from "../widgets/buttons";
import { COLOUR_MAPS } from "./colours";

interface Props {
  query: URLSearchParams;
  name: string;
  label: string;
  /** A value, and perhaps its text. The first is the default. */
  options: string[][];
}

export function Select({ query, name, label, options }: Props) {
  return (
    <select
      aria-label={label}
      value={options.find(([value]) => value === query.get(name))?.[0] ?? options[0]?.[0]}
      onChange={(event) => adjust({ [name]: event.currentTarget.value })}
    >
      {options.map(([value, text = value]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function ColourChoice({ query }: { query: URLSearchParams }) {
  const options = [["", "Automatic colours"], ...COLOUR_MAPS.map(({ name }) => [name])];
  return <Select query={query} name="colours" label="Colour map" options={options} />;
}

export function MeshToggle({ query }: { query: URLSearchParams }) {
  return (
    <Toggle
      label="Mesh"
      isOn={query.get("mesh") !== "0"}
      onChange={(isOn) => adjust({ mesh: isOn ? undefined : 0 })}
    />
  );
}
