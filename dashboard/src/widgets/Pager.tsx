import { ChevronLeft, ChevronRight } from "lucide-preact";
import { adjust } from "../browser/route";
import { count } from "../format";
import { IconButton } from "./buttons";

interface Props {
  offset: number;
  size: number;
  total: number;
  labels: [back: string, forward: string];
}

/** Moves the address's `offset` through a list. One that fits a page needs none. */
export function Pager({ offset, size, total, labels: [back, forward] }: Props) {
  if (offset === 0 && total <= size) return null;
  const end = Math.min(offset + size, total);
  const turnTo = (first: number) => adjust({ offset: first > 0 ? first : undefined });
  return (
    <nav class="row tight push" aria-label="Pages">
      {offset < end && (
        <span class="muted">
          {count(offset + 1)} to {count(end)} of {count(total)}
        </span>
      )}
      <IconButton
        icon={ChevronLeft}
        label={back}
        disabled={offset === 0}
        onClick={() => turnTo(Math.min(offset, total) - size)}
      />
      <IconButton
        icon={ChevronRight}
        label={forward}
        disabled={end >= total}
        onClick={() => turnTo(end)}
      />
    </nav>
  );
}
