// Tables that sort and filter. Both are in the address, as in `?sort=-missed&filter=cart`.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value What it sorts by. The filter looks in those that are text.
 * @property {(row: Row) => Child} [cell] The value itself by default.
 * @property {string} [style] Classes of its cells: `number`, `graph`, `text`, `long` for text that needs a line of its
 *   own in a narrow window, and `minor` for what such a window can spare.
 * @property {boolean} [lowFirst] Whether small numbers come first, as poor scores and line numbers do.
 * @property {string} [help] What it means.
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {string} noun What a row is.
 * @property {Row[]} rows
 * @property {(Column<Row> | false)[]} columns
 * @property {string} sortedBy The title of a column.
 * @property {Child} [tools] Goes before the filter.
 * @property {string} [prefix] Of its options, if the view has another table.
 */

const ROWS_PER_BATCH = 200;
/** Fewer rows need no filter. */
const MIN_FILTERED_ROWS = 5;

/** @template Row @param {Table<Row>} table */
function table({ noun, rows, columns: allColumns, sortedBy, tools, prefix = "" }) {
  const columns = allColumns.filter((column) => column !== false);
  /** @param {Column<Row>} column */
  const isNumeric = (column) => rows.length > 0 && typeof column.value(rows[0]) === "number";
  /** @param {Column<Row>} column */
  const firstOrder = (column) => ({ column, descending: isNumeric(column) && !column.lowFirst });
  const sortOption = option(`${prefix}sort`) ?? "";
  const named = columns.find((column) => columnId(column.title) === sortOption.replace(/^-/, ""));
  let order = named
    ? { column: named, descending: sortOption.startsWith("-") }
    : firstOrder(columns.find((column) => column.title === sortedBy) ?? columns[0]);

  const body = tag("tbody");
  const foot = tag("div");
  const status = element("span.quiet", { role: "status" });
  const texts = columns.filter((column) => !isNumeric(column));
  const draw = () => {
    const matches = matcher(filter.value);
    const found = rows.filter((row) => matches(texts.map((column) => column.value(row)).join(" ")));
    const { column, descending } = order;
    found.sort((a, b) => compare(column.value(a), column.value(b), descending));
    const direction = descending ? "descending" : "ascending";
    headers.forEach((header, at) => header.setAttribute("aria-sort", columns[at] === column ? direction : "none"));
    fill(status, found.length < rows.length && `${number(found.length)} of `, count(rows.length, noun));
    const more = inBatches(`${noun}:${filter.value}`, body, found, ROWS_PER_BATCH, (row) => tableRow(columns, row));
    fill(foot, more, found.length === 0 && noMatch(filter));
  };
  const headers = columns.map((column) => {
    const click = () => {
      order = order.column === column ? { column, descending: !order.descending } : firstOrder(column);
      setOptions({ [`${prefix}sort`]: (order.descending ? "-" : "") + columnId(column.title) });
      draw();
    };
    const button = element("button", { click, title: column.help, "data-sort": columnId(column.title) }, column.title);
    return element("th", { scope: "col", class: column.style }, button);
  });
  const filter = filterField(`Filter ${plural(noun)}`, `${prefix}filter`, draw);
  filter.hidden = rows.length < MIN_FILTERED_ROWS && !filter.value;
  draw();
  const grid = tag("div.scroller", tag("table.sortable", tag("thead", tag("tr", headers)), body));
  return element("section.card.table", { "data-rows": noun }, tag("div.tools", tools, filter, status), grid, foot);
}

/** A narrow window shows each cell's title beside it. @template Row @param {Column<Row>[]} columns @param {Row} row */
function tableRow(columns, row) {
  /** @param {Column<Row>} column */
  const draw = ({ title, value, cell, style }) =>
    element("td", { class: style, "data-title": title }, cell ? cell(row) : plain(value(row)));
  return tag("tr", columns.map(draw));
}

/** @param {string} title */
function columnId(title) {
  return title.toLowerCase().replaceAll(" ", "-");
}

/** A field whose text is an option of the address. @param {string} label @param {string} name @param {() => void} changed */
function filterField(label, name, changed) {
  const input = () => {
    setOptions({ [name]: field.value || null });
    changed();
  };
  const attributes = { type: "search", placeholder: label, "aria-label": label, value: option(name), input };
  const field = /** @type {HTMLInputElement} */ (element("input.filter", attributes));
  return field;
}

/** @param {HTMLInputElement} filter */
function noMatch(filter) {
  const click = () => {
    filter.value = "";
    filter.dispatchEvent(new Event("input"));
    filter.focus();
  };
  const clear = filter.value && element("button.action", { click }, "Clear the filter");
  return tag("p.empty", "Nothing matches. ", clear);
}

/** @param {string | number} value */
function plain(value) {
  if (typeof value === "string") return value;
  return value === 0 ? tag("span.zero", "0") : number(value);
}

/** What is not a number comes last in either order. @param {string | number} a @param {string | number} b @param {boolean} descending */
function compare(a, b, descending) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  const ascending = typeof a === "number" && typeof b === "number" ? a - b : byName(String(a), String(b));
  return descending ? -ascending : ascending;
}

/**
 * A percentage, the poorest first.
 * @template Row
 * @param {string} title @param {string} help @param {(row: Row) => Share} share
 * @returns {Column<Row>}
 */
function shareColumn(title, help, share) {
  /** @param {Row} row */
  const cell = (row) => {
    const { part, whole } = share(row);
    if (whole === 0) return tag("span.zero.none", "–");
    return element("span", { title: `${number(part)} of ${number(whole)}` }, percent(part, whole));
  };
  return { title, help, style: "number", lowFirst: true, value: (row) => share(row).part / share(row).whole, cell };
}

/**
 * A count that leads to what it counts.
 * @template Row
 * @param {string} title @param {(row: Row) => number} value @param {(row: Row) => string} href
 * @returns {Column<Row>}
 */
function countColumn(title, value, href) {
  /** @param {Row} row */
  const cell = (row) => (value(row) > 0 ? element("a", { href: href(row) }, number(value(row))) : plain(0));
  return { title, style: "number", value, cell };
}
