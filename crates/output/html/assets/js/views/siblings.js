// Families of siblings, each as a grid of classes by methods.

const HOLES_PER_BATCH = 50;

/** @returns {Promise<View>} */
async function familiesView() {
  const families = await load("families");
  /** @type {Column<FamilyRow>[]} */
  const columns = [
    {
      title: "Family",
      value: (row) => `${typeName(row.supertype)} ${row.supertype}`,
      cell: ({ supertype }) => [
        element("a", { href: address("family", supertype) }, breakable(typeName(supertype))),
        tag("small", breakable(packageOf(supertype))),
      ],
    },
    { title: "Related by", style: "minor", value: (row) => row.via },
    { title: "Classes", style: "number minor", value: (row) => row.classes },
    { title: "Methods", style: "number minor", value: (row) => row.methods },
    { title: "Holes", style: "number", value: (row) => row.holes },
    { title: "With a test to adapt", style: "number minor", value: (row) => row.adaptable },
  ];
  const top = heading(
    "Siblings",
    "A hole is a method that never ran, while the same method of a sibling class did. Its test is half written.",
  );
  const none = tag("section.card", tag("p.empty", "No family has a hole."));
  return { title: "Siblings", content: [top, families.length ? table("supertype", families, columns, "Holes") : none] };
}

/** @param {string} supertype @returns {Promise<View>} */
async function familyView(supertype) {
  const family = await load("family", supertype);
  /** @param {Family["methods"][number]} method */
  const holesOf = (method) => method.cells.filter((cell) => cell.hole);
  const methods = [...family.methods].sort((a, b) => holesOf(b).length - holesOf(a).length || byName(a.name, b.name));
  const holes = methods.flatMap(holesOf);
  const holed = methods.filter((method) => holesOf(method).length > 0);

  const holder = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Classes by methods" });
  const draw = (/** @type {number} */ choice) => fill(holder, grid(family.classes, choice ? methods : holed));
  const first = Number(methods.length <= 12);
  const choices = [
    ["With holes", tag("small", number(holed.length))],
    ["All methods", tag("small", number(methods.length))],
  ];
  const key = [
    shownReaches()
      .filter((at) => at !== MISSED)
      .map(reachLabel),
    tag("span.reach", tag("span.hole", tag("i.mark.missed")), "hole: opens the test to adapt"),
    tag("span.reach", tag("i.absent"), "not declared"),
  ];
  const list = tag("ul.holes");
  const relation = family.via === "interface" ? "implement" : "extend";
  return {
    title: typeName(supertype),
    content: [
      heading(
        breakable(typeName(supertype)),
        `${count(holes.length, "hole")} in ${count(family.classes.length, "class")} that ${relation} it`,
        [["Siblings", address("siblings")]],
      ),
      tag(
        "section.card.table",
        tag(
          "div.tools",
          holed.length < methods.length && switcher("Methods", choices, first, draw),
          tag("div.key", key),
        ),
        draw(first),
      ),
      card("Holes, and the tests to adapt", null, list, inBatches(list, holes, HOLES_PER_BATCH, holeItem)),
    ],
  };
}

/** The longer side runs down the page. @param {string[]} classes @param {Family["methods"]} methods */
function grid(classes, methods) {
  const present = [...new Set(methods.flatMap((method) => method.cells.map((cell) => cell.class)))].sort(
    (a, b) => a - b,
  );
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
          element("th", { scope: "row", title: name }, name),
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
  const template = cell.hole?.[0]?.test;
  const title = `${cell.method.text}: ${site.reaches[cell.reach].name}${template ? `; adapt ${template.text}` : ""}`;
  const href = (template && addressOf(template)) ?? addressOf(cell.method);
  return tag(
    "td",
    element(
      cell.hole ? "a.hole" : "a",
      { href, title, "aria-label": title, tabindex: cell.hole ? null : -1 },
      mark(cell.reach),
    ),
  );
}

/** @param {Cell} cell */
function holeItem({ method, hole }) {
  const tests = (hole ?? []).map(({ test, twin, direct }) =>
    tag("li", link(test), tag("span.quiet", direct ? " calls " : " reaches ", link(twin))),
  );
  return tag(
    "li",
    tag("h3", mark(MISSED), link(method)),
    tests.length ? tag("ul", tests) : tag("p.quiet", "No test of a sibling is known."),
  );
}

/** `Map.Entry` for `java.util.Map$Entry`. @param {string} name */
function typeName(name) {
  return lastPart(name, ".").replaceAll("$", ".");
}

/** @param {string} name */
function packageOf(name) {
  return name.slice(0, Math.max(0, name.lastIndexOf(".")));
}
