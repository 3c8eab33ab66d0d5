import type { Run } from "../api/types";
import { link } from "../browser/route";
import { count, plural } from "../format";
import { Card } from "../widgets/Card";
import { describe, type Milestone } from "./marks";
import { linkTo } from "./view";

const LANES: Record<string, string[]> = {
  Checkpoints: ["checkpoint"],
  "In memory": ["volatile"],
  Faults: ["fault", "warning"],
  Recoveries: ["recovery"],
  Control: ["start", "resume", "change", "end"],
  Mesh: ["adapt", "balance"],
};
/** Events of one sort that are closer than this share of the width are drawn as one. */
const RESOLUTION = 1 / 200;

interface Props {
  run: Run;
  milestones: Milestone[];
  /** How many older events the service has not kept. */
  leftOut: number;
  span: [number, number];
}

/** For the pointer. The Events tab has the same for the keyboard, as a table. */
export function Timeline({ run, milestones, leftOut, span: [from, to] }: Props) {
  const share = (step: number) => Math.min(1, Math.max(0, (step - from) / Math.max(1, to - from)));
  const shown = milestones.filter((it) => it.step <= to && (it.wentBackFrom ?? it.step) >= from);
  const hasVolatile = milestones.some(({ sort }) => sort === "volatile");
  const lanes = Object.entries(LANES).filter(([, [sort]]) => hasVolatile || sort !== "volatile");
  const inLane = (sorts: string[]) => {
    const place = (it: Milestone) => `${it.sort} ${Math.round(share(it.step) / RESOLUTION)}`;
    const members = shown.filter(({ sort }) => sorts.includes(sort));
    return [...new Map(members.map((it) => [place(it), it])).values()];
  };

  return (
    <Card
      title="Timeline"
      note={leftOut > 0 ? `without ${plural(leftOut, "older event")}` : undefined}
      class="wide"
      tools={<a href={link(["runs", run.id, "events"])}>All events</a>}
    >
      <div class="timeline">
        {lanes.map(([lane, sorts]) => (
          <div key={lane} class="lane" role="group" aria-label={lane}>
            <span>{lane}</span>
            <div>
              {inLane(sorts).map((it) => (
                <a
                  key={it.seq}
                  class={`pin ${it.sort} ${it.isUndone ? "undone" : ""}`}
                  href={linkTo(run, it)}
                  tabIndex={-1}
                  title={`Step ${count(it.step)}: ${describe(it)}`}
                  style={{
                    left: `${100 * share(it.step)}%`,
                    width: `${100 * (share(it.wentBackFrom ?? it.step) - share(it.step))}%`,
                  }}
                />
              ))}
            </div>
          </div>
        ))}
        <div class="ends">
          <span>step {count(from)}</span>
          <span>{count(to)}</span>
        </div>
      </div>
    </Card>
  );
}
