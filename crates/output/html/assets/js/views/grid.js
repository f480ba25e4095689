// A family of siblings as a grid of classes by methods.

/** @param {string[]} classes @param {Family["methods"]} methods */
function gridCard(classes, methods) {
  const withCandidates = methods.filter((method) => candidatesOf(method).length > 0);
  const holder = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Classes by methods" });
  const draw = () => fill(holder, grid(classes, option("methods") === "all" ? methods : withCandidates));
  const choices = [
    { id: "candidates", label: "Methods with a candidate" },
    { id: "all", label: "All methods" },
  ];
  const key = [
    shownReaches().map(reachLabel),
    tag("span.reach", tag("span.candidate", tag("i.mark.missed")), "candidate"),
    tag("span.reach", tag("i.absent"), "not declared"),
  ];
  const choice = withCandidates.length < methods.length && switcher("methods", choices, draw);
  return tag("section.card.table", tag("div.tools", choice, tag("div.key", key)), draw());
}

/** The longer side runs down the page, and classes with a candidate come first. @param {string[]} classes @param {Family["methods"]} methods */
function grid(classes, methods) {
  const wanting = new Set(methods.flatMap(candidatesOf).map((cell) => cell.class));
  const present = [...classes.keys()];
  present.sort((a, b) => Number(wanting.has(b)) - Number(wanting.has(a)));
  const byMethod = methods.map(({ cells }) => new Map(cells.map((cell) => [cell.class, cell])));
  const classNames = present.map((at) => classes[at]);
  const methodNames = methods.map((method) => method.name);
  const turned = present.length > methods.length;
  const across = turned ? methodNames : classNames;
  const down = turned ? classNames : methodNames;
  /** @param {number} row @param {number} column */
  const cellAt = (row, column) => (turned ? byMethod[column].get(present[row]) : byMethod[row].get(present[column]));
  const slanted = sum(across.map((name) => Math.max(name.length, 6) + 4)) > (innerWidth < 720 ? 24 : 96);
  const rise = Math.min(36, Math.max(...across.map((name) => name.length)));
  return element(
    slanted ? "table.grid.slanted" : "table.grid",
    { style: `--rise:${rise};--columns:${across.length}` },
    tag(
      "thead",
      tag(
        "tr",
        tag("td"),
        across.map((name) => element("th", { scope: "col", title: name }, tag("span", name))),
        tag("td"),
      ),
    ),
    tag(
      "tbody",
      down.map((name, row) =>
        tag(
          "tr",
          element("th", { scope: "row", title: name }, breakable(name)),
          across.map((_, column) => gridCell(cellAt(row, column))),
          tag("td"),
        ),
      ),
    ),
  );
}

/** @param {Cell | undefined} cell */
function gridCell(cell) {
  if (!cell) return tag("td", element("i.absent", { role: "img", "aria-label": "not declared" }));
  const template = cell.candidate?.tests[0]?.test;
  const title = `${cell.method.text}: ${site.reaches[cell.reach].name}${template ? `; adapt ${template.text}` : ""}`;
  const href = (template && addressOf({ ...template, purpose: cell.method.text })) ?? addressOf(cell.method);
  return tag(
    "td",
    element(
      cell.candidate ? "a.candidate" : "a",
      { href, title, "aria-label": title, tabindex: cell.candidate ? null : -1 },
      mark(cell.reach),
    ),
  );
}
