import { useEffect, useState } from "preact/hooks";

import { useResource } from "../api/useResource";
import { parseFrame, type Frame } from "./frame";

const MOST_CACHED_BYTES = 128 << 20;

export interface FrameSource {
  /** The same only for the same picture. */
  key: string;
  fetch: (signal: AbortSignal) => Promise<Response>;
}

const cache = new Map<string, Frame>();
const sizeOf = (frame: Frame) => frame.levels.byteLength + frame.segments.buffer.byteLength;

async function loadFrame({ key, fetch }: FrameSource, signal: AbortSignal) {
  const frame = cache.get(key) ?? parseFrame(await (await fetch(signal)).arrayBuffer());
  cache.delete(key);
  let bytes = [...cache.values()].reduce((sum, kept) => sum + sizeOf(kept), sizeOf(frame));
  for (const [oldest, kept] of cache) {
    if (bytes <= MOST_CACHED_BYTES) break;
    cache.delete(oldest);
    bytes -= sizeOf(kept);
  }
  cache.set(key, frame);
  return frame;
}

/**
 * The frame of `source`, or the last one until that has come. A fetch is never abandoned for a newer
 * one: on a slow line, a live run would then show no frame at all.
 */
export function useFrame(source: FrameSource) {
  const [fetching, setFetching] = useState(source);
  const { key } = fetching;
  const { data, error, refresh } = useResource<{ key: string; frame: Frame }>(
    key,
    async (signal) => ({ key, frame: await loadFrame(fetching, signal) }),
    { keepsStale: true },
  );
  const isIdle = data?.key === key || error !== undefined;
  useEffect(() => {
    if (isIdle && key !== source.key) setFetching(source);
  }, [isIdle, key, source]);
  return { data: data?.frame, error, refresh, isSettled: isIdle && key === source.key };
}
