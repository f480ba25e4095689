// Tables of methods from all files: the handlers by route, and the indirect methods by cause.

/** @returns {Column<{ reach: number, lines: Counts, branches: Counts }>[]} */
function methodColumns() {
  return [
    { title: "Entered", value: ({ reach }) => site.reaches[reach].name, cell: ({ reach }) => reachLabel(reach) },
    { title: "Lines", style: "number minor", value: ({ lines }) => sum(lines) },
    splitColumn(({ lines }) => lines),
    { title: "Missed", style: "number", value: ({ lines }) => lines[MISSED] },
    shareColumn("Branches ran", "The share of branches that ran", ({ branches }) => ranShare(branches)),
  ];
}

/** @param {Handler[]} handlers */
function handlersTable(handlers) {
  /** @type {Column<Handler>} */
  const route = {
    title: "Route",
    // By path, so that the verbs of one resource stay together.
    value: ({ routes, method }) => [routes[0].replace(/^\S+ \//, "/"), ...routes, method.text].join(" "),
    cell: ({ routes, method }) => [
      routes.map((text) => tag("div", link({ ...method, text }))),
      routes[0] !== method.text && tag("small.below", breakable(method.text)),
    ],
  };
  return table({ noun: "handler", rows: handlers, columns: [route, ...methodColumns()], sortedBy: "Route" });
}

/** @param {IndirectMethod[]} methods */
function indirectTable(methods) {
  if (methods.length === 0) return tag("section.card", tag("p.empty", "No method is reached only through other code."));
  /** @type {Column<IndirectMethod>[]} */
  const columns = [
    { title: "Method", value: ({ method }) => method.text, cell: ({ method }) => link(method) },
    {
      title: "Cause",
      style: "long",
      value: ({ cause, how }) => `${cause} ${how.map((part) => part.text).join("")}`,
      cell: ({ how }) => tag("span.quiet", sentence(how)),
    },
    { title: "Lines", style: "number", value: ({ lines }) => sum(lines) },
    { title: "Missed", style: "number", value: ({ lines }) => lines[MISSED] },
  ];
  const byCause = groupBy(methods, (method) => method.cause);
  const causes = [...byCause].sort(([, a], [, b]) => b.length - a.length);
  const choices = causes.map(([id, own]) => {
    return { id, label: [capitalized(id.replaceAll("_", " ")), tag("small", number(own.length))] };
  });
  const holder = tag("div");
  const draw = () => {
    const rows = byCause.get(option("cause") ?? "") ?? methods;
    return fill(holder, table({ noun: "method", rows, columns, sortedBy: "Lines" }));
  };
  return [switcher("cause", [{ id: "all", label: "All" }, ...choices], draw), draw()];
}
