import { RotateCcw } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

import { checkCase, launch } from "../api/routes";
import type { Check, Problem, Service, Submission } from "../api/types";
import { useRequest } from "../api/useRequest";
import { useResource } from "../api/useResource";
import { pause } from "../api/waiting";
import { go, link } from "../browser/route";
import { recall, remember } from "../browser/storage";
import { withMeshFile } from "../cases/mesh";
import type { CaseSchema } from "../cases/schema";
import { Card } from "../widgets/Card";
import { CaseEditor, type EditorHandle } from "./CaseEditor";
import { FilesCard } from "./FilesCard";
import { LaunchCard } from "./LaunchCard";
import type { Source } from "./sources";
import { Verdict } from "./Verdict";

const SECONDS_OF_QUIET_BEFORE_A_CHECK = 0.4;

interface Props {
  source: Source;
  schema: CaseSchema | undefined;
  service: Service;
}

/** The engine's verdict on a draft, once the user has paused. */
function useCheck(draft: Submission) {
  const edits = useRef(0);
  const edition = useMemo(() => ({ draft, number: ++edits.current }), [draft]);
  return useResource<Check>(String(edition.number), async (signal) => {
    if (edition.number > 1) await pause(SECONDS_OF_QUIET_BEFORE_A_CHECK, signal);
    return checkCase(draft, signal);
  });
}

export function Workbench({ source, schema, service }: Props) {
  const draftKey = `draft ${source.key}`;
  const [text, setText] = useState(() => recall("sessionStorage", draftKey) ?? source.case);
  const [files, setFiles] = useState(source.files);
  const editor = useRef<EditorHandle>(null);
  const form = useRef<HTMLFormElement>(null);
  const isEdited = text !== source.case;
  function edit(changed: string) {
    setText(changed);
    remember("sessionStorage", draftKey, changed === source.case ? null : changed);
  }

  const draft = useMemo(() => ({ case: text, files }), [text, files]);
  const check = useCheck(draft);
  const [boundaries, setBoundaries] = useState<string[]>([]);
  useEffect(() => {
    // A draft that is being typed is faulty, and so has none: those of the last valid one stay.
    if (check.data?.errors.length === 0) setBoundaries(Object.keys(check.data.boundaries ?? {}));
  }, [check.data]);

  const launching = useRequest();
  const launched = useRef<Submission>();
  function start(options: Partial<Submission>) {
    launched.current = draft;
    launching.send(async () => go(link(["runs", (await launch({ ...options, ...draft })).id])));
  }
  // A launch can fail where a check passed, as when the case is too large for its ranks.
  const refusal = launched.current === draft ? launching.error : undefined;
  const problems: Problem[] | undefined =
    refusal?.status === 422 ? refusal.problems : check.data?.errors;

  const readsMeshFiles = schema
    ?.valuesAt([
      { key: "mesh", type: undefined },
      { key: "type", type: undefined },
    ])
    .some(({ name }) => name === "file");
  const reset = isEdited && (
    <button class="button quiet" onClick={() => editor.current?.replaceText(source.case)}>
      <RotateCcw />
      Discard changes
    </button>
  );
  return (
    <>
      <Card
        title="case.yaml"
        note={isEdited ? "edited" : undefined}
        tools={reset}
        class="flush sheet"
      >
        <CaseEditor
          {...{ schema, boundaries, problems }}
          initialText={text}
          handle={editor}
          onChange={edit}
          onLaunch={() => form.current?.requestSubmit()}
        />
        <Verdict check={check} problems={problems} onPick={(it) => editor.current?.goTo(it)} />
      </Card>
      <div class="stack">
        <LaunchCard
          {...{ source, service, form }}
          isBusy={launching.isBusy}
          refusal={refusal}
          onLaunch={start}
        />
        <FilesCard
          files={files}
          room={service.max_body_bytes - text.length}
          onChange={setFiles}
          onCase={(opened) => editor.current?.replaceText(opened)}
          onMesh={
            readsMeshFiles
              ? (path) => editor.current?.replaceText(withMeshFile(text, path))
              : undefined
          }
        />
      </div>
    </>
  );
}
