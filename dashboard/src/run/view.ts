import type { Run } from "../api/types";
import { link } from "../browser/route";
import type { LiveHistory, StepRange } from "./history";
import type { Milestone } from "./marks";

/** What each tab of a run's page is given. */
export interface RunView {
  run: Run;
  history: LiveHistory;
  milestones: Milestone[];
  range: StepRange;
  query: URLSearchParams;
}

const STEPS_AROUND = 50;

/** The overview, zoomed in on one event. */
export function linkTo(run: Run, milestone: Milestone): string {
  const from = Math.max(0, milestone.step - STEPS_AROUND);
  const to = (milestone.wentBackFrom ?? milestone.step) + STEPS_AROUND;
  return link(["runs", run.id], { from, to });
}

/** The steps that the overview spans. */
export function spanOf({ history, milestones, range }: RunView): [number, number] {
  const last = milestones.reduce(
    (most, milestone) => Math.max(most, milestone.step),
    history.steps.step.at(-1) ?? 0,
  );
  const from = range.from ?? 0;
  return [from, Math.max(from, Math.min(range.to ?? last, last))];
}
