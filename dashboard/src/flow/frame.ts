// Reads the files of the `slice` output. docs/formats.md gives their format.

export const FORMAT_VERSION = 1;
/** Values and the ends of segments are whole numbers from 0 to this. */
export const TOP_LEVEL = 65534;
/** The level of a value that is not finite, and of a pixel outside the mesh. */
export const NO_VALUE = 65535;

const MOST_PIXELS = 4096 * 4096;

export type Pair = [number, number];
type Vector = [number, number, number];

/** A line of a slice's index. */
export interface FrameEntry {
  v: number;
  step: number;
  time: number;
  min: number;
  max: number;
}

export interface FrameHeader extends FrameEntry {
  field: string;
  magnitude: boolean;
  normal: Vector;
  offset: number;
  axes: [Vector, Vector];
  low: Pair;
  high: Pair;
  size: Pair;
  stretches: number;
  values: number;
  segments: number;
}

export interface Frame {
  header: FrameHeader;
  /** One for each pixel, by rows from below. */
  levels: Uint16Array;
  /** Four for each piece of an element's outline: across and up of its two ends. */
  segments: Uint16Array;
}

function damaged(): Error {
  return new Error("The file of this frame is damaged or cut short.");
}

function parseLine(line: string): Partial<FrameHeader> | null {
  try {
    return JSON.parse(line) as Partial<FrameHeader> | null;
  } catch {
    return null;
  }
}

/** Passes over a line that is damaged or still being written. */
export function parseIndex(text: string): FrameEntry[] {
  const isWhole = (entry: Partial<FrameEntry> | null): entry is FrameEntry =>
    [entry?.step, entry?.time, entry?.min, entry?.max].every(Number.isFinite);
  return text.split("\n").map(parseLine).filter(isWhole);
}

export function parseFrame(file: ArrayBuffer): Frame {
  const bytes = new Uint8Array(file);
  const bodyStart = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const found = parseLine(new TextDecoder().decode(bytes.subarray(0, bodyStart)));
  if (found?.v === undefined || !Array.isArray(found.size)) throw damaged();
  if (found.v !== FORMAT_VERSION) {
    throw new Error(
      `This frame has format ${found.v}, and this dashboard reads ${FORMAT_VERSION}. ` +
        "Serve the run with the weald that wrote it.",
    );
  }
  const header = found as FrameHeader;
  const valuesStart = bodyStart + 8 * header.stretches;
  const segmentsStart = valuesStart + 2 * header.values;
  const pixels = header.size[0] * header.size[1];
  const isSized = segmentsStart + 8 * header.segments === file.byteLength && bodyStart % 8 === 0;
  if (!isSized || !(pixels >= 1 && pixels <= MOST_PIXELS)) throw damaged();

  const stretches = new Uint32Array(file, bodyStart, 2 * header.stretches);
  const values = new Uint16Array(file, valuesStart, header.values);
  const levels = new Uint16Array(pixels).fill(NO_VALUE);
  for (let at = 0, taken = 0; at < stretches.length; at += 2) {
    const [first = 0, count = 0] = stretches.subarray(at, at + 2);
    if (first + count > pixels || taken + count > values.length) throw damaged();
    levels.set(values.subarray(taken, (taken += count)), first);
  }
  return { header, levels, segments: new Uint16Array(file, segmentsStart, 4 * header.segments) };
}

export function valueOfLevel({ min, max }: FrameEntry, level: number): number {
  const share = level / TOP_LEVEL;
  return min * (1 - share) + max * share;
}

/** At a spot given as shares of the picture's sides, from its lower left corner. */
export function probe({ header, levels }: Frame, [across, up]: Pair) {
  if (!(across >= 0 && across < 1 && up >= 0 && up < 1)) return undefined;
  const { size, low, high, axes, normal, offset } = header;
  const level = levels[Math.floor(up * size[1]) * size[0] + Math.floor(across * size[0])];
  if (level === undefined || level === NO_VALUE) return undefined;
  const a = low[0] + across * (high[0] - low[0]);
  const b = low[1] + up * (high[1] - low[1]);
  const point = ([0, 1, 2] as const).map(
    (d) => offset * normal[d] + a * axes[0][d] + b * axes[1][d],
  );
  return { point, value: valueOfLevel(header, level) };
}
