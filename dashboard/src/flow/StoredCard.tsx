// Any field, plane and time of a run's hdf5 outputs. The service cuts each picture from its file.

import { DatabaseZap } from "lucide-preact";

import { getCut, listStored } from "../api/routes";
import { isLive, type Run, type StoredFile, type StoredOutput } from "../api/types";
import { useResource } from "../api/useResource";
import { adjust } from "../browser/route";
import { significant } from "../format";
import { Toggle } from "../widgets/buttons";
import { Card } from "../widgets/Card";
import { Callout, Empty, Pending } from "../widgets/states";
import { Select, ColourChoice, MeshToggle } from "./choices";
import { ColouredFrame } from "./ColouredFrame";
import { PlaneControls } from "./PlaneControls";
import { shownIndex, Transport } from "./Transport";
import { useFrame } from "./useFrame";

const PIXELS = 640;

interface Props {
  run: Run;
  query: URLSearchParams;
}

/** Each field and each of its components, and the one that the address names. */
function choicesIn({ fields }: StoredFile, query: URLSearchParams) {
  const choices = Object.entries(fields).flatMap(([name, info]) =>
    [...new Set([name, ...info.components])].map((it) => ({ name: it, info })),
  );
  return { choices, chosen: choices.find(({ name }) => name === query.get("field")) ?? choices[0] };
}

export function StoredCard({ run, query }: Props) {
  const outputs = useResource(run.id, (signal) => listStored(run.id, signal), {
    every: isLive(run) ? 3 : Infinity,
    revision: isLive(run) || run.updated,
  });
  const names = outputs.data?.map(({ name }) => [name]) ?? [];
  const output =
    outputs.data?.find(({ name }) => name === query.get("output")) ?? outputs.data?.[0];
  const file = output?.newest;
  const { choices = [], chosen } = file ? choicesIn(file, query) : {};

  const tools = output && (
    <>
      {names.length > 1 && <Select query={query} name="output" label="Output" options={names} />}
      {chosen && (
        <Select
          query={query}
          name="field"
          label="Field"
          options={choices.map(({ name }) => [name])}
        />
      )}
      {file?.dimension === 3 && <PlaneControls file={file} query={query} />}
      <ColourChoice query={query} />
      <MeshToggle query={query} />
      {chosen?.info.codec === "wavelet" && (
        <Toggle
          label="Quick preview"
          isOn={query.has("preview")}
          onChange={(isOn) => adjust({ preview: isOn ? 1 : undefined })}
        />
      )}
      {chosen && chosen.info.codec !== "none" && (
        <span class="codec" title="Of the newest file">
          {chosen.info.codec}, {significant(chosen.info.ratio, 3)} : 1, largest error{" "}
          {significant(chosen.info.error ?? Infinity, 2)}
        </span>
      )}
    </>
  );
  return (
    <Card title="Stored fields" class="flow large" tools={tools}>
      {output && chosen ? (
        <Cut key={output.name} {...{ run, query, output }} field={chosen.name} />
      ) : output ? (
        <Callout tone="warn">{output.error ?? "These files hold no field."}</Callout>
      ) : outputs.data ? (
        <Empty icon={DatabaseZap} title="This run has stored no fields">
          <p>They come from this entry in the case's list of outputs:</p>
          <code>{"- {type: hdf5, every: {steps: 100}}"}</code>
        </Empty>
      ) : (
        <Pending of={outputs} />
      )}
    </Card>
  );
}

function Cut({ run, query, output, field }: Props & { output: StoredOutput; field: string }) {
  const { name, steps, times } = output;
  const index = shownIndex(steps, query);
  const moment = { step: steps[index] ?? 0, time: times[index] ?? null };
  const view = {
    field,
    normal: query.get("normal") ?? undefined,
    offset: query.get("offset") ?? undefined,
    preview: query.get("preview") ?? undefined,
    pixels: PIXELS,
  };
  const frame = useFrame({
    // A run that has gone back writes its files anew.
    key: JSON.stringify([run.id, run.summary.launch, run.summary.recoveries, name, moment, view]),
    fetch: (signal) => getCut(run.id, name, moment.step, view, signal),
  });
  const picture = frame.error ? undefined : frame.data;
  return (
    <>
      {picture ? (
        <ColouredFrame frame={picture} query={query} />
      ) : (
        <div class="picture">
          <Pending of={frame} />
        </div>
      )}
      <Transport
        {...{ steps, query }}
        shown={picture?.header ?? moment}
        isSettled={frame.isSettled}
        isRunning={run.status === "running"}
      />
    </>
  );
}
