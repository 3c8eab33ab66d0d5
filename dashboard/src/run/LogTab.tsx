import { ScrollText } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { fileUrl, getLog } from "../api/routes";
import { isLive, type LogStretch } from "../api/types";
import { useResource } from "../api/useResource";
import { bytes } from "../format";
import { DownloadLink } from "../widgets/buttons";
import { Card } from "../widgets/Card";
import { Empty, Pending } from "../widgets/states";
import type { RunView } from "./view";

const FIRST_BYTES = 1 << 16;
const MOST_BYTES = 1 << 20;

/** Adds what is new, or starts again from the end if the log has grown too far or was replaced. */
async function followLog(id: string, limit: number, signal: AbortSignal, seen?: LogStretch) {
  if (seen) {
    const more = await getLog(id, { offset: seen.next, limit }, signal);
    const fits = more.size >= seen.next && more.size - seen.offset <= 2 * limit;
    if (fits) return { ...more, text: seen.text + more.text, offset: seen.offset };
  }
  return getLog(id, { limit }, signal);
}

export function LogTab({ run }: RunView) {
  const [limit, setLimit] = useState(FIRST_BYTES);
  const [filter, setFilter] = useState("");
  const log = useResource<LogStretch>(
    `${run.id} ${limit}`,
    (signal, seen) => followLog(run.id, limit, signal, seen),
    // The launcher may still print after the run has ended.
    { every: isLive(run) ? 0.5 : 3, keepsStale: true },
  );
  const pane = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) pane.current?.scrollTo(0, pane.current.scrollHeight);
  }, [log.data?.text, filter]);

  if (log.data?.size === 0) return <Empty icon={ScrollText} title="The log is empty" />;
  if (!log.data) return <Pending of={log} />;

  const { text, offset, size } = log.data;
  const matches = (line: string) => line.toLowerCase().includes(filter.toLowerCase());
  const tools = (
    <>
      {offset > 0 && limit < MOST_BYTES && (
        <button class="button" onClick={() => setLimit(4 * limit)}>
          Show earlier lines
        </button>
      )}
      <input
        type="search"
        aria-label="Filter lines"
        placeholder="Filter lines"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <DownloadLink href={fileUrl(run.id, "log.txt")} />
    </>
  );
  const note = offset > 0 ? `the last ${bytes(size - offset)} of ${bytes(size)}` : bytes(size);
  return (
    <Card title="Log" note={note} tools={tools} class="flush">
      <pre
        ref={pane}
        class="log"
        tabIndex={0}
        onScroll={({ currentTarget: it }) => {
          isAtEnd.current = it.scrollTop + it.clientHeight > it.scrollHeight - 8;
        }}
      >
        {filter ? text.split("\n").filter(matches).join("\n") || "No line matches." : text}
      </pre>
    </Card>
  );
}
