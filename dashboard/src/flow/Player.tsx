import { useMemo } from "preact/hooks";

import type { Run } from "../api/types";
import { Pending } from "../widgets/states";
import { ColourBar } from "./ColourBar";
import { COLOUR_MAPS, defaultMap, rangeOver, scaleOf } from "./colours";
import type { FrameEntry } from "./frame";
import { Picture } from "./Picture";
import { sliceSource, type Slice } from "./slices";
import { shownIndex, Transport } from "./Transport";
import { useFrame } from "./useFrame";

interface Props {
  run: Run;
  slice: Slice;
  query: URLSearchParams;
}

/** Shows the frame that the address names, or else follows the newest. */
export function Player({ run, slice: { name, frames }, query }: Props) {
  const steps = useMemo(() => frames.map(({ step }) => step), [frames]);
  const entry = frames[shownIndex(steps, query)] as FrameEntry;
  const frame = useFrame(sliceSource(run.id, name, entry));

  const overAll = useMemo(() => rangeOver(frames), [frames]);
  const map = COLOUR_MAPS.find((it) => it.name === query.get("colours")) ?? defaultMap(overAll);
  const shown = frame.data?.header ?? entry;
  const scale = scaleOf(map, query.get("range") === "all" ? overAll : [shown.min, shown.max]);

  return (
    <>
      {frame.data ? (
        <>
          <Picture frame={frame.data} scale={scale} showsMesh={query.get("mesh") !== "0"} />
          <ColourBar header={frame.data.header} scale={scale} />
        </>
      ) : (
        <Pending of={frame} />
      )}
      <Transport
        {...{ steps, query, shown }}
        isSettled={frame.isSettled}
        isRunning={run.status === "running"}
      />
    </>
  );
}
