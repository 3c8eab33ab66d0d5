import type { StoredFile } from "../api/types";
import { adjust } from "../browser/route";

const STOPS = 200;
const AXES = ["x", "y", "z"];

/** The least and the greatest offset at which a plane of this normal meets the mesh's box. */
function spanOf(normal: string, { low, high }: StoredFile): [number, number] {
  const vector = AXES.includes(normal)
    ? AXES.map((axis) => Number(axis === normal))
    : normal.split(",").map(Number);
  const length = Math.hypot(...vector);
  const reach = (pick: (a: number, b: number) => number) =>
    vector.reduce((sum, n, d) => sum + pick(n * (low[d] ?? 0), n * (high[d] ?? 0)) / length, 0);
  return [reach(Math.min), reach(Math.max)];
}

/** The plane of a cut through a 3D mesh. */
export function PlaneControls({ file, query }: { file: StoredFile; query: URLSearchParams }) {
  const normal = query.get("normal") ?? "z";
  const [least, most] = spanOf(normal, file);
  const offset = Number(query.get("offset") ?? (least + most) / 2);
  const stopAt = (stop: number) =>
    Number((least + ((most - least) * stop) / STOPS).toPrecision(12));
  return (
    <div class="plane">
      <label>
        Normal
        <input
          list="axes"
          title="x, y, z, or a direction such as 1,1,0"
          key={normal}
          defaultValue={normal}
          onChange={(event) =>
            adjust({ normal: event.currentTarget.value.trim() || undefined, offset: undefined })
          }
        />
      </label>
      <datalist id="axes">
        {AXES.map((axis) => (
          <option key={axis} value={axis} />
        ))}
      </datalist>
      <label>
        Offset
        <input
          type="number"
          step="any"
          key={offset}
          defaultValue={Number.isFinite(offset) ? Number(offset.toPrecision(6)) : ""}
          onChange={(event) => adjust({ offset: event.currentTarget.value || undefined })}
        />
      </label>
      <input
        type="range"
        aria-label="Move the plane"
        max={STOPS}
        value={(STOPS * (offset - least)) / (most - least)}
        disabled={!(most > least)}
        onInput={(event) => adjust({ offset: stopAt(event.currentTarget.valueAsNumber) })}
      />
    </div>
  );
}
