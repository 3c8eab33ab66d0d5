import { Copy, GitCompare, Play, Save, SlidersHorizontal, Square } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

import { act } from "../api/routes";
import type { Action, Run, Service } from "../api/types";
import { useRequest } from "../api/useRequest";
import { link } from "../browser/route";
import { CopyLink } from "../widgets/buttons";
import { Callout } from "../widgets/states";
import { ActionDialog } from "./ActionDialog";

const BUTTONS = [
  { action: "checkpoint", label: "Checkpoint", icon: Save },
  { action: "set", label: "Steer", icon: SlidersHorizontal },
  { action: "stop", label: "Stop", icon: Square },
  { action: "resume", label: "Resume", icon: Play },
] as const;

const RECEIPTS: Record<Action, string> = {
  checkpoint: "Asked for a checkpoint after this step.",
  set: "Sent the change. It shows under Events once the run has taken it.",
  stop: "Asked the run to stop.",
  resume: "Asked the run to resume.",
};
const MILLISECONDS_OF_A_RECEIPT = 5000;

interface Props {
  run: Run;
  service: Service;
  onActed: () => void;
}

export function Actions({ run, service, onActed }: Props) {
  const [asking, setAsking] = useState<Exclude<Action, "checkpoint">>();
  const [receipt, setReceipt] = useState<{ tone: "info" | "bad"; text: string }>();
  const checkpoint = useRequest();

  useEffect(() => {
    if (checkpoint.error) setReceipt({ tone: "bad", text: checkpoint.error.message });
  }, [checkpoint.error]);
  useEffect(() => {
    const timer = setTimeout(() => setReceipt(undefined), MILLISECONDS_OF_A_RECEIPT);
    return () => clearTimeout(timer);
  }, [receipt]);

  function done(action: Action) {
    setAsking(undefined);
    setReceipt({ tone: "info", text: RECEIPTS[action] });
    onActed();
  }
  function choose(action: Action) {
    if (action !== "checkpoint") setAsking(action);
    else checkpoint.send(() => act(run.id, { action }).then(() => done(action)));
  }

  return (
    <div class="row actions">
      <CopyLink />
      {run.sweep.length > 1 && (
        <a class="button" href={link(["compare"], { run: run.sweep })}>
          <GitCompare />
          Compare the sweep
        </a>
      )}
      <a class="button" href={link(["new"], { from: run.id })}>
        <Copy />
        Edit a copy
      </a>
      {BUTTONS.filter(({ action }) => run.actions.includes(action)).map(
        ({ action, label, icon: Icon }) => (
          <button key={action} class={`button ${action}`} onClick={() => choose(action)}>
            <Icon />
            {label}
          </button>
        ),
      )}
      {asking && (
        <ActionDialog
          {...{ run, service }}
          action={asking}
          onDone={() => done(asking)}
          onClose={() => setAsking(undefined)}
        />
      )}
      {receipt && (
        <div class="toast">
          <Callout tone={receipt.tone}>{receipt.text}</Callout>
        </div>
      )}
    </div>
  );
}
