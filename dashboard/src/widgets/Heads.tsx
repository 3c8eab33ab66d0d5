/** The head of a table whose rows have names, and then numbers. */
export function Heads({ names, numbers }: { names: string[]; numbers: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((head) => (
          <th key={head}>{head}</th>
        ))}
        {numbers.map((head) => (
          <th key={head} class="numeric">
            {head}
          </th>
        ))}
      </tr>
    </thead>
  );
}
