import { ImageOff, Maximize2 } from "lucide-preact";

import { isLive, type Run } from "../api/types";
import { useResource } from "../api/useResource";
import { link } from "../browser/route";
import { Card } from "../widgets/Card";
import { Empty, Pending } from "../widgets/states";
import { Select, ColourChoice, MeshToggle } from "./choices";
import { Player } from "./Player";
import { loadSlices, type Slice } from "./slices";

const SETTINGS = ["slice", "step", "mesh", "colours", "range"];

interface Props {
  run: Run;
  query: URLSearchParams;
  isLarge?: boolean;
}

export function FlowCard({ run, query, isLarge = false }: Props) {
  const slices = useResource<Slice[]>(
    run.id,
    (signal, known) => loadSlices(run.id, signal, known),
    {
      every: isLive(run) ? 1 : Infinity,
      revision: isLive(run) || run.updated,
    },
  );
  const names = slices.data?.map(({ name }) => name) ?? [];
  const slice = slices.data?.find(({ name }) => name === query.get("slice")) ?? slices.data?.[0];
  const settings = Object.fromEntries(SETTINGS.map((key) => [key, query.get(key) ?? undefined]));
  const ranges = [
    ["", "Range of this frame"],
    ["all", "Range of all frames"],
  ];

  const tools = slice && (
    <>
      {names.length > 1 && (
        <Select query={query} name="slice" label="Slice" options={names.map((name) => [name])} />
      )}
      {isLarge && <ColourChoice query={query} />}
      {isLarge && (
        <Select query={query} name="range" label="Range of the colours" options={ranges} />
      )}
      <MeshToggle query={query} />
      {!isLarge && (
        <a
          class="button icon"
          href={link(["runs", run.id, "flow"], settings)}
          title="Enlarge"
          aria-label="Enlarge"
        >
          <Maximize2 />
        </a>
      )}
    </>
  );
  return (
    <Card title="Flow" class={`flow ${isLarge ? "large" : ""}`} tools={tools}>
      {slice ? (
        <Player key={slice.name} run={run} slice={slice} query={query} />
      ) : slices.data ? (
        <Empty icon={ImageOff} title="No pictures of this run">
          <p>They come from this entry in the case's list of outputs:</p>
          <code>{"- {type: slice, every: {steps: 10}}"}</code>
        </Empty>
      ) : (
        <Pending of={slices} />
      )}
    </Card>
  );
}
