// Tables that sort and search.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value What it sorts by. The search looks in those that are text.
 * @property {(row: Row) => Child} [cell] The value itself by default.
 * @property {string} [style] Classes of its cells: `number`, `graph`, and `minor` for what a narrow window can spare.
 */

/** @typedef {{ column: number, descending: boolean, query: string }} TableState */

const ROWS_PER_BATCH = 200;
/** So that going back finds a table as it was left. @type {Map<string, TableState>} */
const tableStates = new Map();

/**
 * @template Row
 * @param {string} noun What a row is.
 * @param {Row[]} rows
 * @param {(Column<Row> | false)[]} allColumns
 * @param {string} sortedBy The title of a column.
 * @param {Child} [tools] Goes beside the search field.
 */
function table(noun, rows, allColumns, sortedBy, tools) {
  const columns = allColumns.filter((column) => column !== false);
  /** @param {Column<Row>} column */
  const isNumeric = (column) => rows.length > 0 && typeof column.value(rows[0]) === "number";
  /** Large numbers come first, and names and line numbers from the start. @param {number} at */
  const startsDescending = (at) => isNumeric(columns[at]) && columns[at].title !== "Line";
  const id = `${current.place}:${noun}`;
  const first = Math.max(
    0,
    columns.findIndex((column) => column.title === sortedBy),
  );
  const state = tableStates.get(id) ?? { column: first, descending: startsDescending(first), query: "" };
  tableStates.set(id, state);

  const body = tag("tbody");
  const foot = tag("div");
  const status = element("span.quiet", { role: "status" });
  const texts = columns.filter((column) => !isNumeric(column));
  /** @param {Row} row */
  const drawRow = (row) =>
    tag(
      "tr",
      columns.map(({ value, cell, style }) => element("td", { class: style }, cell ? cell(row) : plain(value(row)))),
    );
  const draw = () => {
    const matches = matcher(state.query);
    const { value } = columns[state.column];
    const found = rows.filter((row) => matches(texts.map((column) => column.value(row)).join(" ")));
    found.sort((a, b) => compare(value(a), value(b)) * (state.descending ? -1 : 1));
    const order = state.descending ? "descending" : "ascending";
    headers.forEach((header, at) => header.setAttribute("aria-sort", at === state.column ? order : "none"));
    fill(status, found.length < rows.length && `${number(found.length)} of `, count(rows.length, noun));
    fill(
      foot,
      inBatches(body, found, ROWS_PER_BATCH, drawRow),
      found.length === 0 && tag("p.empty", "Nothing matches."),
    );
  };
  const headers = columns.map((column, at) => {
    const sort = () => {
      state.descending = state.column === at ? !state.descending : startsDescending(at);
      state.column = at;
      draw();
    };
    return element("th", { scope: "col", class: column.style }, element("button", { click: sort }, column.title));
  });
  draw();
  const field = filterField(`Filter ${plural(noun)}`, state.query, (query) => {
    state.query = query;
    draw();
  });
  const grid = tag("div.scroller", tag("table", tag("thead", tag("tr", headers)), body));
  return tag("section.card.table", tag("div.tools", tools, field, status), grid, foot);
}

/** @param {string} label @param {string} value @param {(query: string) => void} changed */
function filterField(label, value, changed) {
  const input = (/** @type {{ target: HTMLInputElement }} */ event) => changed(event.target.value);
  return element("input.filter", { type: "search", placeholder: label, "aria-label": label, value, input });
}

/** @param {string | number} value */
function plain(value) {
  if (typeof value === "string") return value;
  return value === 0 ? tag("span.zero", "0") : number(value);
}

/** @param {string | number} a @param {string | number} b */
function compare(a, b) {
  return typeof a === "number" && typeof b === "number" ? a - b : byName(String(a), String(b));
}

/**
 * A percentage. Rows that have nothing to count sort as if they were complete.
 * @template Row
 * @param {string} title @param {string} style @param {(row: Row) => [part: number, whole: number]} share
 * @returns {Column<Row>}
 */
function shareColumn(title, style, share) {
  /** @param {Row} row */
  const value = (row) => {
    const [part, whole] = share(row);
    return whole ? part / whole : 2;
  };
  /** @param {Row} row */
  const cell = (row) => {
    const [part, whole] = share(row);
    return whole ? percent(part, whole) : tag("span.zero", "–");
  };
  return { title, style, value, cell };
}
