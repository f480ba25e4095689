// The search box, which opens over any view.

/** Known once the page has its frame. @type {(query?: string) => void} */
let openSearch;

/** Adds the box to the page. */
function startSearch() {
  /** @type {Promise<Entry[]> | undefined} */
  let entries;
  let chosen = 0;
  /** Settles when the results are those of the field's text. */
  let updated = Promise.resolve();
  const status = element("p.status", { role: "status" });
  const results = element("div.results", { id: "results", role: "listbox", "aria-label": "Results" });
  /** @param {number} next */
  const choose = (next) => {
    const options = [...results.querySelectorAll("a")];
    chosen = Math.max(0, Math.min(next, options.length - 1));
    options.forEach((result, at) => result.setAttribute("aria-selected", String(at === chosen)));
    options[chosen]?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  };
  /** @param {Entry} entry @param {number} at */
  const drawResult = ({ kind, name, place, href }, at) => {
    const attributes = { id: `result${at}`, role: "option", tabindex: -1, href: href(), click: () => dialog.close() };
    return element("a", attributes, tag("span.chip", kind), tag("b", breakable(name)), tag("small", place));
  };
  /** @param {Child} message @param {Entry[]} found */
  const show = (message, found) => {
    fill(status, message);
    fill(results, found.map(drawResult));
    choose(0);
  };
  const update = async () => {
    if (!field.value.trim()) show(searchHint(), []);
    try {
      const all = await (entries ??= searchEntries());
      if (!field.value.trim()) return;
      const found = matchingEntries(all, field.value);
      if (found.length > 0) return show(null, found);
      const nearest = nearestEntries(all, field.value);
      show(["Nothing matches. ", nearest.length > 0 ? "The nearest names:" : searchHint()], nearest);
    } catch (error) {
      entries = undefined;
      show(failure(error), []);
    }
  };
  /** After a miss, the next letters replace the query. */
  const openChosen = () => {
    const result = results.querySelectorAll("a")[chosen];
    if (result) result.click();
    else field.select();
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(chosen + (event.key === "ArrowUp" ? -1 : 1));
    else if (event.key === "Enter") updated.then(openChosen);
    else return;
    event.preventDefault();
  };
  const label = site.survivors > 0 ? "Find code, a test or a survivor" : "Find code or a test";
  const combo = { role: "combobox", "aria-controls": "results", "aria-expanded": "true", "aria-label": label };
  const input = () => (updated = update());
  const field = /** @type {HTMLInputElement} */ (element("input", { ...combo, placeholder: label, input, keydown }));
  const close = element("button.close", { click: () => dialog.close(), "aria-label": "Close" }, "×");
  const click = (/** @type {MouseEvent} */ event) => event.target === dialog && dialog.close();
  const dialog = /** @type {HTMLDialogElement} */ (
    element("dialog.search", { "aria-label": "Search", click }, tag("div.field", field, close), status, results)
  );
  document.body.append(dialog);
  openSearch = (query = "") => {
    if (!dialog.open) dialog.showModal();
    field.value = query;
    field.focus();
    input();
  };
}

function searchHint() {
  const route = site.handlers > 0 && [", a request such as ", tag("code", "GET /orders/7")];
  return ["Try a name, a place such as ", tag("code", "Cart.java:18"), route, " or a line of a stack trace."];
}
