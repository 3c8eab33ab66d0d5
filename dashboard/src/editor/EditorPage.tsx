import { FileQuestion } from "lucide-preact";

import { getExamples, getSchema } from "../api/routes";
import type { Example, Service } from "../api/types";
import { useResource } from "../api/useResource";
import { link } from "../browser/route";
import { useTitle } from "../browser/useTitle";
import { CaseSchema } from "../cases/schema";
import { Callout, Empty, Pending } from "../widgets/states";
import { BLANK, fromExample, fromRun, type Source } from "./sources";
import { Workbench } from "./Workbench";

/** The first thing to try is a flow that there is something to watch in. */
function showpiece(examples: Example[]): Example | undefined {
  const has = (pattern: RegExp) => (example: Example) => pattern.test(example.case);
  const pictured = examples.filter(has(/type: slice/)).filter(has(/^time:/m));
  return pictured.find(has(/^adapt:/m)) ?? pictured[0] ?? examples[0];
}

export function EditorPage({ query, service }: { query: URLSearchParams; service: Service }) {
  const examples = useResource("examples", getExamples);
  const schema = useResource("schema", async (signal) => new CaseSchema(await getSchema(signal)));
  const runId = query.get("from") ?? "";
  const copy = useResource(runId, async (signal) => (runId ? fromRun(runId, signal) : undefined));
  useTitle("New run");
  if (!examples.data) return <Pending of={examples} />;

  const wanted = query.get("example");
  const example = wanted
    ? examples.data.find(({ name }) => name === wanted)
    : showpiece(examples.data);
  let source: Source | undefined = example && fromExample(example);
  if (runId) source = copy.data;
  else if (query.has("blank") || (!wanted && !example)) source = BLANK;
  const current = (key: string) => (source?.key === key ? "page" : undefined);

  return (
    <div class="stack">
      <h1>New run</h1>
      {schema.error && schema.error.status !== 0 && (
        <Callout tone="warn">There is no completion or help. {schema.error.message}</Callout>
      )}
      <div class="editor-page">
        <nav class="examples" aria-label="Examples">
          {examples.data.map((it) => (
            <a
              key={it.name}
              href={link(["new"], { example: it.name })}
              aria-current={current(fromExample(it).key)}
              title={it.summary}
            >
              <b>{it.name}</b>
              <span>{it.summary}</span>
            </a>
          ))}
          <a href={link(["new"], { blank: 1 })} aria-current={current(BLANK.key)}>
            <b>Minimal case</b>
            <span>A mesh, a physics and a picture.</span>
          </a>
        </nav>
        {source ? (
          <Workbench key={source.key} source={source} schema={schema.data} service={service} />
        ) : runId ? (
          <Pending of={copy} />
        ) : (
          <Empty icon={FileQuestion} title="There is no such example">
            <p>Pick one from the list.</p>
          </Empty>
        )}
      </div>
    </div>
  );
}
