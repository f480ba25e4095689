// Tables of modules, packages and files.

/** @param {string} part @returns {Promise<View>} */
async function codeView(part) {
  const tabs = tabBar("code", part, [
    { key: "", title: "Files" },
    { key: "packages", title: "Packages" },
    site.modules > 0 && { key: "modules", title: "Modules" },
    site.handlers > 0 && { key: "handlers", title: "Handlers" },
    site.knowsCallers && { key: "indirect", title: "Indirect methods" },
  ]);
  return { title: "Code", content: [heading("Code"), tabs, await codePart(part)] };
}

/** @param {string} part */
async function codePart(part) {
  if (part === "handlers") return handlersTable(await load("handlers"));
  if (part === "indirect") return indirectTable(await load("indirect"));
  const { modules, packages, files } = await load("code");
  if (part === "modules") return codeTable("module", modules);
  return part === "packages" ? codeTable("package", packages) : codeTable("file", files);
}

/** @param {string} name @returns {Promise<View>} */
async function moduleView(name) {
  const { totals, packages, files } = await load("module", name);
  return {
    title: moduleName(name),
    content: [
      heading(breakable(moduleName(name)), null, [["Modules", address("code", "modules")]]),
      strip(totals),
      files.length > 1 && tag("section.card.low", treemap(packages, files, address("code", "packages"))),
      codeTable("package", packages, "packages."),
      codeTable("file", files),
    ],
  };
}

/** @param {string} name @returns {Promise<View>} */
async function packageView(name) {
  const { totals, files } = await load("package", name);
  const smallestFirst = address("code", "", { filter: name, sort: "lines" });
  return {
    title: packageName(name),
    content: [
      heading(breakable(packageName(name)), null, [["Packages", address("code", "packages")]]),
      strip(totals),
      files.length > 1 && tag("section.card.low", treemap([], files, smallestFirst)),
      codeTable("file", files),
    ],
  };
}

/** @param {CodeRow} row */
function rowName({ kind, name }) {
  return { module: moduleName(name), package: packageName(name), file: lastPart(name, "/") }[kind];
}

/** @param {CodeRow} row */
function rowAddress({ kind, name }) {
  return address(kind, name);
}

/** @param {CodeRow} row @returns {Scope} */
function rowScope({ kind, name, module }) {
  return { module, [kind]: name };
}

/** @param {CodeRow["kind"]} noun @param {CodeRow[]} rows @param {string} [prefix] Of its options. */
function codeTable(noun, rows, prefix) {
  const mixed = rows.some((row) => row.package !== rows[0].package);
  const shorten = packageShortener(rows.map((row) => row.package ?? row.name));
  /** @type {Column<CodeRow>[]} */
  const columns = [
    {
      title: capitalized(noun),
      value: (row) => `${rowName(row)} ${row.package ?? ""}`,
      cell: (row) => [
        element("a", { href: rowAddress(row) }, noun === "package" ? shorten(row.name) : breakable(rowName(row))),
        mixed && tag("small.below", shorten(row.package ?? "")),
      ],
    },
    { title: "Lines", style: "number", value: (row) => sum(row.totals.lines) },
    splitColumn((row) => measured(row.totals)),
    ...shownReaches().map((at) => ({
      title: capitalized(site.reaches[at].name),
      help: capitalized(site.reaches[at].meaning),
      style: at === MISSED ? "number" : "number minor",
      value: (/** @type {CodeRow} */ row) => measured(row.totals)[at],
    })),
    ...scores().map(scoreColumn),
    countColumn("To do", (row) => row.findings, (row) => address("findings", "", rowScope(row))),
  ];
  return table({ noun, rows, columns, sortedBy: "Missed", prefix });
}

/** @param {Score} score @returns {Column<CodeRow>} */
function scoreColumn({ counter, column, help, of }) {
  const shares = shareColumn(column, help, (/** @type {CodeRow} */ row) => of(row.totals));
  if (counter !== "MUTATION_SCORE") return shares;
  /** @param {CodeRow} row */
  const isPartial = ({ totals }) => Boolean(totals.mutants?.open) && of(totals).whole > 0;
  return { ...shares, cell: (row) => [shares.cell?.(row), isPartial(row) && tag("small", "so far")] };
}

/** @template Row @param {(row: Row) => Counts} countsOf @returns {Column<Row>} */
function splitColumn(countsOf) {
  return {
    title: "Split",
    help: "The lines of each class. It sorts by the share that is indirect or missed.",
    style: "graph",
    value: (row) => gap(countsOf(row)) / sum(countsOf(row)),
    cell: (row) => bar(countsOf(row)),
  };
}
