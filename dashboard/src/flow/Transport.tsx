import { Pause, Play } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

import { adjust, wholeNumber } from "../browser/route";
import { useKeys } from "../browser/useKeys";
import { firstAtLeast } from "../charts/model";
import { count, number } from "../format";
import { IconButton } from "../widgets/buttons";

const MILLISECONDS_A_FRAME = 100;

/** Of the step that the address names, or else of the newest. */
export function shownIndex(steps: number[], query: URLSearchParams): number {
  return Math.min(steps.length - 1, firstAtLeast(steps, wholeNumber(query, "step") ?? Infinity));
}

interface Props {
  steps: number[];
  query: URLSearchParams;
  shown: { step: number; time: number | null };
  /** Whether the picture is that of the address. Playing waits for it. */
  isSettled: boolean;
  isRunning: boolean;
}

/** Moves the address through the steps. */
export function Transport({ steps, query, shown, isSettled, isRunning }: Props) {
  const last = steps.length - 1;
  const index = shownIndex(steps, query);
  const [isPlaying, setPlaying] = useState(false);

  const next = index + 1 < last ? steps[index + 1] : undefined;
  useEffect(() => {
    if (!isPlaying || !isSettled) return;
    const timer = setTimeout(() => {
      adjust({ step: next });
      setPlaying(next !== undefined);
    }, MILLISECONDS_A_FRAME);
    return () => clearTimeout(timer);
  }, [isPlaying, isSettled, next]);

  function show(place: number) {
    setPlaying(false);
    adjust({ step: place < last ? steps[Math.max(0, place)] : undefined });
  }
  function togglePlay() {
    if (!isPlaying && index === last) show(0);
    setPlaying(!isPlaying);
  }
  useKeys({ ",": () => show(index - 1), ".": () => show(index + 1), p: togglePlay });

  const time = shown.time === null ? "" : `t = ${number(shown.time)}, `;
  const moment = `${time}step ${count(shown.step)}`;
  return (
    <div class="transport">
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? "Pause" : "Play"}
        disabled={last === 0}
        onClick={togglePlay}
      />
      <input
        type="range"
        aria-label="Frame"
        aria-valuetext={moment}
        max={last}
        value={index}
        disabled={last === 0}
        onInput={(event) => show(event.currentTarget.valueAsNumber)}
      />
      <span class="moment">{moment}</span>
      {isRunning && (
        <button
          class="button live"
          aria-pressed={wholeNumber(query, "step") === undefined}
          onClick={() => show(last)}
        >
          Live
        </button>
      )}
    </div>
  );
}
