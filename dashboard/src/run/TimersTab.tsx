import { ChevronDown, ChevronRight, Timer } from "lucide-preact";
import { useState } from "preact/hooks";

import { isLive, type TimerNode } from "../api/types";
import { count, duration, UNKNOWN } from "../format";
import { Card } from "../widgets/Card";
import { Heads } from "../widgets/Heads";
import { Empty } from "../widgets/states";
import { KernelsCard } from "./KernelsCard";
import type { RunView } from "./view";

const LEVELS_OPEN_AT_FIRST = 2;
const HEADS = ["Calls", "Mean", "Fastest rank", "Slowest rank", "Deviation", "Waiting", "Per call"];

export function TimersTab({ run, history: { timers } }: RunView) {
  const tree = timers?.tree ?? [];
  if (tree.length === 0) {
    return (
      <Empty icon={Timer} title="No timers yet">
        {isLive(run) && <p>A run reports them at intervals, and at its end.</p>}
      </Empty>
    );
  }
  const total = tree.reduce((sum, node) => sum + node.mean, 0);
  return (
    <>
      <Card
        title="Timers"
        note={`of the last launch, up to step ${count(timers?.step)}`}
        class="flush"
      >
        <table class="timers">
          <Heads names={["Call path", "Share"]} numbers={HEADS} />
          <tbody>
            <Rows nodes={tree} depth={0} total={total} />
          </tbody>
        </table>
      </Card>
      <KernelsCard run={run} revision={timers?.seq} />
    </>
  );
}

function Rows({ nodes, ...rest }: { nodes: TimerNode[]; depth: number; total: number }) {
  const slowestFirst = [...nodes].sort((a, b) => b.mean - a.mean);
  return (
    <>
      {slowestFirst.map((node) => (
        <Row key={node.name} node={node} {...rest} />
      ))}
    </>
  );
}

function Row({ node, depth, total }: { node: TimerNode; depth: number; total: number }) {
  const [isOpen, setOpen] = useState(depth < LEVELS_OPEN_AT_FIRST);
  const share = total > 0 ? (100 * node.mean) / total : 0;
  return (
    <>
      <tr>
        <td style={{ "--depth": depth }}>
          {node.children.length > 0 ? (
            <button class="twig" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              {isOpen ? <ChevronDown /> : <ChevronRight />}
              {node.name}
            </button>
          ) : (
            <span class="twig leaf">{node.name}</span>
          )}
        </td>
        <td>
          <div class="meter">
            <div class="progress">
              <div style={{ width: `${share}%` }} />
            </div>
            <span>{share.toFixed(1)}%</span>
          </div>
        </td>
        <td class="numeric">{count(node.calls)}</td>
        <td class="numeric">{duration(node.mean)}</td>
        <td class="numeric">{duration(node.min)}</td>
        <td class="numeric">{duration(node.max)}</td>
        <td class="numeric">{duration(node.deviation)}</td>
        <td class="numeric">{duration(node.waiting)}</td>
        <td class="numeric">{node.calls > 0 ? duration(node.mean / node.calls) : UNKNOWN}</td>
      </tr>
      {isOpen && <Rows nodes={node.children} depth={depth + 1} total={total} />}
    </>
  );
}
