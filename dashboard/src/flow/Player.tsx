import { useMemo } from "preact/hooks";

import type { Run } from "../api/types";
import { Pending } from "../widgets/states";
import { ColouredFrame } from "./ColouredFrame";
import { rangeOver } from "./colours";
import type { FrameEntry } from "./frame";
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
  const shown = frame.data?.header ?? entry;
  return (
    <>
      {frame.data ? (
        <ColouredFrame frame={frame.data} query={query} overAll={overAll} />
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
