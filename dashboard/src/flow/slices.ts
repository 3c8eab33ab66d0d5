// Finds a run's slices and fetches their frames.

import { unlessMissing } from "../api/http";
import { getFile, listFiles } from "../api/routes";
import type { FrameEntry } from "./frame";
import { loadIndex, type FrameIndex } from "./frameIndex";
import type { FrameSource } from "./useFrame";

const INDEX_PATH = /^fields\/slices\/([^/]+)\.jsonl$/;

export interface Slice extends FrameIndex {
  name: string;
  /** Changes when the index does. */
  stamp: string;
}

/** Fetches only what has changed since `known`. */
export async function loadSlices(id: string, signal: AbortSignal, known: Slice[] = []) {
  const listing = await listFiles(id, "fields/slices", signal).catch(unlessMissing);
  const slices: Slice[] = [];
  for (const { path, bytes, modified } of listing?.files ?? []) {
    const name = INDEX_PATH.exec(path)?.[1];
    if (name === undefined) continue;
    const stamp = `${bytes} ${modified}`;
    const last = known.find((slice) => slice.name === name);
    const index = last?.stamp === stamp ? last : await loadIndex(id, path, signal, last);
    if (index.frames.length > 0) slices.push({ ...index, name, stamp });
  }
  return slices;
}

/** After a rollback a step's frame may be another, and then so is its entry. */
export function sliceSource(id: string, slice: string, entry: FrameEntry): FrameSource {
  const path = `fields/frames/${slice}/${String(entry.step).padStart(10, "0")}.slice`;
  return { key: JSON.stringify([id, slice, entry]), fetch: (signal) => getFile(id, path, signal) };
}
