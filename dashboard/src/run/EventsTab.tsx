import { CalendarOff } from "lucide-preact";
import { useState } from "preact/hooks";

import { fileUrl } from "../api/routes";
import { adjust } from "../browser/route";
import { capitalised, count, moment, plural } from "../format";
import { Choice } from "../widgets/buttons";
import { Empty } from "../widgets/states";
import { describe } from "./marks";
import { linkTo, type RunView } from "./view";

const ROWS_AT_ONCE = 200;

export function EventsTab({ run, history, milestones, query }: RunView) {
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  if (milestones.length === 0) return <Empty icon={CalendarOff} title="No events yet" />;

  const wanted = query.get("type") ?? "";
  const ofSort = (sort: string) => milestones.filter((it) => sort === "" || it.sort === sort);
  const sorts = ["", ...new Set(milestones.map(({ sort }) => sort))];
  const rows = ofSort(wanted).reverse();
  return (
    <>
      <Choice
        label="Type of event"
        value={wanted}
        options={sorts.map((sort) => [sort, capitalised(sort || "all"), ofSort(sort).length])}
        onChange={(type) => adjust({ type })}
      />
      <div class="card flush">
        <table class="events" aria-label="Events">
          <thead>
            <tr>
              <th class="numeric">Step</th>
              <th>Event</th>
              <th class="fill">What happened</th>
              <th class="numeric">When</th>
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map((it) => (
              <tr key={it.seq} class={it.isUndone ? "muted" : ""}>
                <td class="numeric">
                  <a href={linkTo(run, it)} title="Zoom the plots in on this step">
                    {count(it.step)}
                  </a>
                </td>
                <td>
                  <i class={`pin ${it.sort} ${it.isUndone ? "undone" : ""}`} />
                  {capitalised(it.sort)}
                </td>
                <td class="message">
                  {describe(it)} {it.isUndone && <span class="tag">rolled back</span>}
                </td>
                <td class="numeric muted">{moment(it.timestamp)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row muted">
        {rows.length > limit && (
          <button class="button" onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
            Show older events
          </button>
        )}
        {history.marks_left_out > 0 && (
          <span>
            Not shown: {plural(history.marks_left_out, "older event")}. All are in{" "}
            <a href={fileUrl(run.id, "events.jsonl")} download>
              events.jsonl
            </a>
            .
          </span>
        )}
      </div>
    </>
  );
}
