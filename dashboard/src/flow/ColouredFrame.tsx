import { ColourBar } from "./ColourBar";
import { COLOUR_MAPS, defaultMap, scaleOf } from "./colours";
import type { Frame, Pair } from "./frame";
import { Picture } from "./Picture";

interface Props {
  frame: Frame;
  query: URLSearchParams;
  /** The range of all frames, where that is known. It picks the default colour map. */
  overAll?: Pair;
}

/** A frame with its legend, in the colours that the address names. */
export function ColouredFrame({ frame, query, overAll }: Props) {
  const own: Pair = [frame.header.min, frame.header.max];
  const whole = overAll ?? own;
  const map = COLOUR_MAPS.find((it) => it.name === query.get("colours")) ?? defaultMap(whole);
  const scale = scaleOf(map, query.get("range") === "all" ? whole : own);
  return (
    <>
      <Picture frame={frame} scale={scale} showsMesh={query.get("mesh") !== "0"} />
      <ColourBar header={frame.header} scale={scale} />
    </>
  );
}
