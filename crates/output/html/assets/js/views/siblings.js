// Families of siblings, and the candidates of one.

const CANDIDATES_PER_BATCH = 10;

/** @returns {Promise<View>} */
async function familiesView() {
  const families = await load("families");
  const candidates = sum(families.map((row) => row.candidates));
  const excused = sum(families.map((row) => row.excused));
  /** @type {(Column<FamilyRow> | false)[]} */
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
    { title: "Classes", style: "number", value: (row) => row.classes },
    { title: "Candidates", style: "number", value: (row) => row.candidates },
    { title: "With a test to adapt", style: "number", value: (row) => row.adaptable },
    excused > 0 && { title: "Excused", style: "number", value: (row) => row.excused },
  ];
  const top = heading("Siblings", "A candidate never ran, while the same method of a sibling class did.");
  if (families.length === 0) {
    return { title: "Siblings", content: [top, tag("section.card", tag("p.empty", "No method is a candidate."))] };
  }
  const tools = tag("b.total", candidateCount(candidates, excused));
  const rows = table({ noun: "family", rows: families, columns, sortedBy: "Candidates", tools });
  return { title: "Siblings", content: [top, rows] };
}

/** The first number is the one that rules count. @param {number} candidates @param {number} excused */
function candidateCount(candidates, excused) {
  return count(candidates, "candidate") + (excused > 0 ? `, and ${number(excused)} excused` : "");
}

/** @param {string} supertype @returns {Promise<View>} */
async function familyView(supertype) {
  const family = await load("family", supertype);
  const methods = [...family.methods];
  methods.sort((a, b) => candidatesOf(b).length - candidatesOf(a).length || byName(a.name, b.name));
  const all = methods.flatMap(candidatesOf);
  const excused = all.filter((cell) => cell.candidate?.excused);
  const counted = all.filter((cell) => !cell.candidate?.excused);

  const relation = family.via === "interface" ? "implement" : "extend";
  const classes = `${count(family.classes.length, "class")} that ${relation} it`;
  const detail = `${candidateCount(counted.length, excused.length)}, among ${classes}`;
  const top = heading(breakable(typeName(supertype)), detail, [["Siblings", address("siblings")]]);
  const list = tag("ul.candidates");
  const more = inBatches("candidates", list, [...counted, ...excused], CANDIDATES_PER_BATCH, candidateItem);
  return {
    title: typeName(supertype),
    content: [top, card("Candidates, and the tests to adapt", null, list, more), gridCard(family.classes, methods)],
  };
}

/** @param {Family["methods"][number]} method */
function candidatesOf(method) {
  return method.cells.filter((cell) => cell.candidate);
}

/** Its best test shows, and the others are folded. @param {Cell} cell @param {number} at */
function candidateItem({ method, candidate }, at) {
  const [best, ...others] = (candidate?.tests ?? []).map(({ test, twin, direct }) =>
    tag("p", link({ ...test, purpose: method.text }), tag("span.quiet", direct ? " calls " : " reaches ", link(twin))),
  );
  return tag(
    "li",
    tag("h3", mark(MISSED), link(method), candidate?.excused && tag("span.chip", "excused")),
    best ?? tag("p.quiet", "No test of a sibling is known."),
    others.length > 0 && fold(`candidate:${at}`, count(others.length, "other test"), () => others),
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
