import { fileUrl, getCase } from "../api/routes";
import { useResource } from "../api/useResource";
import { CaseViewer } from "../editor/CaseViewer";
import { moment } from "../format";
import { DownloadLink } from "../widgets/buttons";
import { Card, Facts } from "../widgets/Card";
import { Pending } from "../widgets/states";
import type { RunView } from "./view";

export function CaseTab({ run, milestones }: RunView) {
  const text = useResource(run.id, (signal) => getCase(run.id, signal), {
    revision: milestones.findLast(({ type }) => type === "change" || type === "start")?.seq,
  });
  const { versions = {}, state_hash: hash } = run.summary;
  const facts: [string, string][] = [
    ["created", moment(run.created)],
    ...(hash ? [["state hash", hash] as [string, string]] : []),
    ...Object.entries(versions).map(([name, value]): [string, string] => [name, String(value)]),
  ];
  const download = <DownloadLink href={fileUrl(run.id, "case.yaml")} />;
  return (
    <div class="with-side">
      <Card title="case.yaml" note="as run" tools={download} class="flush">
        {text.data === undefined ? <Pending of={text} /> : <CaseViewer text={text.data} />}
      </Card>
      <Card title="Provenance">
        <Facts facts={facts} />
      </Card>
    </div>
  );
}
