import type { ReactNode } from "react";

import { useFirstFew } from "./parts";

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ReactNode;
  isNumber?: boolean;
}

interface TableProps<Row> {
  name: string;
  columns: Column<Row>[];
  rows: Row[];
  total?: Row;
  usual?: number;
}

export function Table<Row>({ name, columns, rows, total, usual = 50 }: TableProps<Row>) {
  const [shown, rest] = useFirstFew(name, rows, usual);
  const cellsOf = (row: Row) =>
    columns.map(({ cell, isNumber }, at) => (
      <td key={at} className={isNumber ? "number" : ""}>
        {cell(row)}
      </td>
    ));
  return (
    <>
      <div className="table" tabIndex={0} role="group" aria-label={name}>
        <table>
          <thead>
            <tr>
              {columns.map((column, at) => (
                <th key={at} scope="col" className={column.isNumber ? "number" : ""}>
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, at) => (
              <tr key={at}>{cellsOf(row)}</tr>
            ))}
          </tbody>
          {total && (
            <tfoot>
              <tr>{cellsOf(total)}</tr>
            </tfoot>
          )}
        </table>
      </div>
      {rest}
    </>
  );
}
