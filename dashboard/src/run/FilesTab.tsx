import { ChevronRight, Download, Folder, FolderOpen } from "lucide-preact";

import { fileUrl, listLevel } from "../api/routes";
import { isLive, type Level } from "../api/types";
import { useResource } from "../api/useResource";
import { link, wholeNumber } from "../browser/route";
import { bytes, moment } from "../format";
import { Pager } from "../widgets/Pager";
import { Empty, Pending } from "../widgets/states";
import type { RunView } from "./view";

const ROWS_OF_A_PAGE = 500;

const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
const linkOf = (id: string, under: string) => link(["runs", id, "files"], { under });

export function FilesTab({ run, query }: RunView) {
  const parts = (query.get("under") ?? "").split("/").filter(Boolean);
  const under = parts.join("/");
  const offset = wholeNumber(query, "offset") ?? 0;
  const listing = useResource(
    `${offset} ${under}`,
    (signal) => listLevel(run.id, { under, offset, limit: ROWS_OF_A_PAGE }, signal),
    { every: isLive(run) ? 3 : Infinity },
  );
  const level = listing.data;

  return (
    <>
      <div class="row">
        <nav class="row tight" aria-label="Folder">
          <a href={linkOf(run.id, "")}>{run.folder}</a>
          {parts.map((part, depth) => [
            <ChevronRight key={`before ${depth}`} class="muted" />,
            <a key={depth} href={linkOf(run.id, parts.slice(0, depth + 1).join("/"))}>
              {part}
            </a>,
          ])}
        </nav>
        {level && (
          <Pager
            offset={offset}
            size={ROWS_OF_A_PAGE}
            total={level.total}
            labels={["Previous files", "Next files"]}
          />
        )}
      </div>
      {!level && <Pending of={listing} />}
      {level &&
        (level.total > offset ? (
          <Rows id={run.id} level={level} />
        ) : (
          <Empty icon={FolderOpen} title="No files here" />
        ))}
    </>
  );
}

function Rows({ id, level }: { id: string; level: Level }) {
  return (
    <div class="card flush">
      <table aria-label="Files">
        <thead>
          <tr>
            <th class="fill">Name</th>
            <th class="numeric">Size</th>
            <th class="numeric">Modified</th>
          </tr>
        </thead>
        <tbody>
          {level.folders.map(({ path }) => (
            <tr key={path}>
              <td colSpan={3}>
                <a class="file" href={linkOf(id, path)}>
                  <Folder />
                  {nameOf(path)}
                </a>
              </td>
            </tr>
          ))}
          {level.files.map((file) => (
            <tr key={file.path}>
              <td>
                <a class="file" href={fileUrl(id, file.path)} download={nameOf(file.path)}>
                  <Download />
                  {nameOf(file.path)}
                </a>
              </td>
              <td class="numeric">{bytes(file.bytes)}</td>
              <td class="numeric muted">{moment(file.modified)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
