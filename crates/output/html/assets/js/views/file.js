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
    // A tab that does not follow the options has read them as it was drawn.
    const isKept = Boolean(tabs[wanted]?.follow);
    if (!isKept) tabs[wanted] = offered[wanted].draw(path, file);
    if (!isKept || wanted !== shown) fill(holder, tabs[wanted].content);
    shown = wanted;
    links.forEach((tab, at) => tab.setAttribute("aria-current", String(at === shown)));
    tabs[shown].follow?.(options);
  };
  const name = lastPart(path, "/");
  /** @type {[text: string, href: string][]} */
  const trail = [["Code", address("code")]];
  if (file.module !== null) trail.push([moduleName(file.module), address("module", file.module)]);
  trail.push([packageName(file.package), address("package", file.package)]);
  const top = heading(breakable(name), null, trail);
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
      value: (method) => `${method.name} ${method.owner} ${method.route ?? ""}`,
      cell: (method) => [
        link({ text: method.name, file: path, line: method.line ?? undefined }),
        method.route && tag("small", breakable(method.route)),
        nested && tag("small", method.owner),
      ],
    },
    {
      title: "Line",
      style: "number",
      lowFirst: true,
      value: (method) => method.line ?? 0,
      cell: (method) => String(method.line ?? ""),
    },
    ...methodColumns(),
    { title: "Note", style: "long", value: methodNote, cell: methodNoteCell },
  ];
  return { content: table({ noun: "method", rows: methods, columns, sortedBy: "Line" }) };
}

/** @param {Method} method */
function methodNote(method) {
  if (method.findings.length > 0) return "worth a test";
  return method.excuse ? excuseNote(method.excuse) : method.cause.map((part) => part.text).join("");
}

/** @param {Method} method */
function methodNoteCell(method) {
  const note = methodNote(method);
  return note && tag(method.findings.length > 0 ? "span.chip.failed" : "span.quiet", note);
}

/** @param {string} excuse */
function excuseNote(excuse) {
  return `excused: ${excuse.replaceAll("_", " ")}`;
}
