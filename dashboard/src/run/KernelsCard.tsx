import { getKernels } from "../api/routes";
import type { Run } from "../api/types";
import { useResource } from "../api/useResource";
import { count, duration, significant } from "../format";
import { Card } from "../widgets/Card";
import { Heads } from "../widgets/Heads";
import { Pending } from "../widgets/states";

const HEADS = ["Core time", "Gflop", "GB", "Gflop/s", "GB/s", "Of the roofline", "Bound by"];
const giga = (amount: number) => significant(amount / 1e9, 3);

/** `revision` changes with the run's timers. */
export function KernelsCard({ run, revision }: { run: Run; revision: unknown }) {
  const report = useResource(run.id, (signal) => getKernels(run.id, signal), { revision });
  if (!report.data) return <Pending of={report} />;
  const { kernels, machine, energy } = report.data;
  const limits = `${giga(machine.flops)} Gflop/s and ${giga(machine.bandwidth)} GB/s`;
  return (
    <Card title="Kernels" note={`a core of the service's machine reaches ${limits}`} class="flush">
      <table class="timers">
        <Heads names={["Kernel"]} numbers={HEADS} />
        <tbody>
          {kernels.map(({ name, seconds, flops, bytes, share, bound }) => (
            <tr key={name}>
              <td>{name}</td>
              {[
                duration(seconds),
                ...[flops, bytes, flops / seconds, bytes / seconds].map(giga),
                `${(100 * share).toFixed(0)}%`,
                bound,
              ].map((cell, place) => (
                <td key={place} class="numeric">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="blank">
        Energy:{" "}
        {energy ? `${count(Math.round(energy.joules))} J, from ${energy.source}` : "not available"}
      </p>
    </Card>
  );
}
