// `console.table`

interface Ops {
  log(...values: unknown[]): void;
}

export default (host: Host, ops: Ops) => {
  const isObject = (value: unknown): value is Properties => Object(value) === value;

  function formatCell(value: unknown) {
    const isWide = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
    if (isWide) return host.inspect([value], { depth: 0 }).slice(2, -2);
    return host.inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
  }

  /** Each column is its heading and then its cells. */
  function getColumns(data: Properties, selectedColumns?: string[]): string[][] {
    if (data instanceof Map || data instanceof Set) {
      const values = [...data.values()];
      const keys = data instanceof Map ? [["Key", ...[...data.keys()].map(formatCell)]] : [];
      return [
        ["(iteration index)", ...values.map((_, index) => String(index))],
        ...keys,
        ["Values", ...values.map(formatCell)],
      ];
    }
    const rows = Object.values(data);
    const nameSet: Properties = {};
    const nameLists = selectedColumns ? [selectedColumns] : rows.filter(isObject).map((row) => Object.keys(row));
    for (const nameList of nameLists) for (const name of nameList) nameSet[name] = true;
    const names = Object.keys(nameSet);
    const columns = names.map((name) => [
      name,
      ...rows.map((row) =>
        isObject(row) && Object.prototype.hasOwnProperty.call(row, name) ? formatCell(row[name]) : "",
      ),
    ]);
    if (!selectedColumns && !rows.every(isObject))
      columns.push(["Values", ...rows.map((row) => (isObject(row) ? "" : formatCell(row)))]);
    return [["(index)", ...Object.keys(data)], ...columns];
  }

  function table(data: unknown, selectedColumns?: string[]) {
    if (typeof data !== "object" || !isObject(data)) return ops.log(data);
    const columns = getColumns(data, selectedColumns);
    const widths = columns.map((column) => Math.max(...column.map((text) => text.length)));
    const formatRule = ([left, middle, right]: string) =>
      left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
    const [heading, ...rows] = columns[0].map(
      (_, row) => `│ ${columns.map((column, index) => column[row].padEnd(widths[index])).join(" │ ")} │`,
    );
    ops.log([formatRule("┌┬┐"), heading, formatRule("├┼┤"), ...rows, formatRule("└┴┘")].join("\n"));
  }

  return { table };
};
