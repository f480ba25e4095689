// Tables of packages and files.

/** Kept for going back. */
let codeChoice = 0;

/** @returns {Promise<View>} */
async function codeView() {
  const { packages, files } = await load("code");
  const holder = tag("div");
  const draw = () => fill(holder, codeChoice ? codeTable("package", packages, tools) : codeTable("file", files, tools));
  const tools = switcher("Rows", ["Files", "Packages"], codeChoice, (choice) => {
    codeChoice = choice;
    draw();
    tools.querySelectorAll("button")[choice].focus();
  });
  return {
    title: "Code",
    content: [heading("Code", `${count(files.length, "file")} in ${count(packages.length, "package")}`), draw()],
  };
}

/** @param {string} name @returns {Promise<View>} */
async function packageView(name) {
  const { totals, files } = await load("package", name);
  return {
    title: packageName(name),
    content: [
      heading(breakable(packageName(name)), null, [["Code", address("code")]]),
      strip(totals),
      files.length > 1 && tag("section.card.low", treemap([], files)),
      codeTable("file", files),
    ],
  };
}

/** @param {CodeRow} row */
function codeAddress(row) {
  return row.path ? address("file", row.path) : address("package", row.package);
}

/** @param {string} noun @param {CodeRow[]} rows @param {Child} [tools] */
function codeTable(noun, rows, tools) {
  const mixed = rows.some((row) => row.path && row.package !== rows[0].package);
  /** @param {CodeRow} row */
  const name = (row) => (row.path ? lastPart(row.path, "/") : packageName(row.package));
  /** @type {(Column<CodeRow> | false)[]} */
  const columns = [
    {
      title: capitalized(noun),
      value: (row) => `${name(row)} ${row.package}`,
      cell: (row) => [
        element("a", { href: codeAddress(row) }, breakable(name(row))),
        mixed && tag("small", breakable(row.package)),
      ],
    },
    { title: "Lines", style: "number minor", value: (row) => sum(row.totals.lines) },
    {
      title: "Split",
      style: "graph",
      value: (row) => gap(measured(row.totals)) / sum(measured(row.totals)),
      cell: (row) => bar(measured(row.totals)),
    },
    ...shownReaches().map((at) => ({
      title: capitalized(site.reaches[at].name),
      style: at === MISSED ? "number" : "number minor",
      value: (/** @type {CodeRow} */ row) => measured(row.totals)[at],
    })),
    site.knowsCallers &&
      shareColumn("Direct API", "number minor", ({ totals }) => [totals.api[DIRECT], sum(totals.api)]),
    shareColumn("Branches", "number minor", ({ totals }) => [ran(totals.branches), sum(totals.branches)]),
    { title: "To test", style: "number minor", value: (row) => row.findings },
  ];
  return table(noun, rows, columns, "Missed", tools);
}
