import clsx from "clsx";
import type { ReactNode } from "react";

type Column = string | { title: string; number?: boolean; className?: string };

/** For the short tables inside a page. Lists that page and sort use DataTable. A short row's last cell fills it. */
export const PlainTable = ({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: Column[];
  rows: ReactNode[][];
}): ReactNode => {
  const heads = columns.map((column) => (typeof column === "string" ? { title: column } : column));
  const classOf = (index: number): string => clsx(heads[index]?.number && "number", heads[index]?.className);
  return (
    <table aria-label={label} className="rows rows-flush">
      <thead>
        <tr>
          {heads.map(({ title }, index) => (
            <th key={title} scope="col" className={classOf(index)}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, index) => (
              <td
                key={index}
                colSpan={index === cells.length - 1 && cells.length < heads.length ? heads.length - index : undefined}
                className={classOf(index)}
              >
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
};
