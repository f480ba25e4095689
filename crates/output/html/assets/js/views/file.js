// One source file: its classes' numbers, and a tab for each way to look at them.

/** @typedef {Pick<View, "content" | "follow" | "onKey">} Tab */

/**
 * The first is the default. A feature that has more to say of a class adds its tab here.
 * @type {{ id: string, title: string, draw: (path: string, file: SourceFile) => Tab, has?: (file: SourceFile) => boolean }[]}
 */
const FILE_TABS = [
  { id: "source", title: "Source", draw: sourceTab },
  { id: "methods", title: "Methods", draw: methodsTab },
  { id: "mutants", title: "Mutants", draw: mutantsTab, has: (file) => file.mutants.length > 0 },
  { id: "states", title: "States", draw: statesTab, has: (file) => file.states },
];

/** @param {string} path @returns {Promise<View>} */
async function fileView(path) {
  const file = await load("file", path);
  const holder = tag("div");
  const offered = FILE_TABS.filter(({ has }) => has?.(file) ?? true);
  const links = offered.map(({ id, title }) => element("a", { href: address("file", path, { tab: id }) }, title));
  /** @type {Tab[]} */
  const tabs = [];
  let shown = -1;
  /** @param {URLSearchParams} options */
  const follow = (options) => {
    const wanted = Math.max(
      0,
      offered.findIndex((tab) => tab.id === options.get("tab")),
    );
    if (wanted !== shown) fill(holder, (tabs[wanted] ??= offered[wanted].draw(path, file)).content);
    shown = wanted;
    links.forEach((tab, at) => tab.setAttribute("aria-current", String(at === shown)));
    tabs[shown].follow?.(options);
  };
  const name = lastPart(path, "/");
  const top = heading(breakable(name), null, [
    ["Code", address("code")],
    [packageName(file.package), address("package", file.package)],
  ]);
  const choice = element("nav.tabs", { "aria-label": "Views of this file" }, links, tag("span.place", path));
  const content = [tag("div.file-top", top, strip(file.totals)), choice, holder];
  return { title: name, wide: true, content, follow, onKey: (event) => tabs[shown].onKey?.(event) };
}

/** @param {string} path @param {SourceFile} file @returns {Tab} */
function methodsTab(path, { methods }) {
  const nested = methods.some((method) => method.owner !== methods[0].owner);
  /** @type {Column<Method>[]} */
  const columns = [
    {
      title: "Method",
      value: (method) => `${method.name} ${method.owner}`,
      cell: (method) => [
        link({ text: method.name, file: path, line: method.line ?? undefined }),
        nested && tag("small", method.owner),
      ],
    },
    {
      title: "Line",
      style: "number minor",
      value: (method) => method.line ?? 0,
      cell: (method) => String(method.line ?? ""),
    },
    {
      title: "Entered",
      value: (method) => site.reaches[method.reach].name,
      cell: (method) => reachLabel(method.reach),
    },
    { title: "Lines", style: "number minor", value: (method) => sum(method.lines) },
    {
      title: "Split",
      style: "graph minor",
      value: ({ lines }) => gap(lines) / (sum(lines) || 1),
      cell: (method) => bar(method.lines),
    },
    { title: "Missed", style: "number", value: (method) => method.lines[MISSED] },
    shareColumn("Branches", "number minor", ({ branches }) => [ran(branches), sum(branches)]),
    {
      title: "Note",
      style: "minor",
      value: methodNote,
      cell: (method) => tag(method.finding ? "span.chip.failed" : "span.quiet", methodNote(method)),
    },
  ];
  return { content: table("method", methods, columns, "Line") };
}

/** @param {Method} method */
function methodNote({ finding, excuse }) {
  return finding ? "worth a test" : excuse ? `excused: ${excuse.replaceAll("_", " ")}` : "";
}
