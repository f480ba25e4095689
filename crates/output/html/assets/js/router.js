// Draws the view that the address names.

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Child} content
 * @property {boolean} [wide] Whether it takes the whole window.
 * @property {(options: URLSearchParams) => void} [follow] Shows what the options ask for, at first and as they change.
 * @property {(event: KeyboardEvent) => void} [onKey]
 */
/** @typedef {{ section: string, draw: (key: string, options: URLSearchParams) => Promise<View> }} Route */

/** @type {{ place: string, view?: View }} */
let current = { place: "" };

/** @param {Record<string, Route>} routes @param {HTMLElement} main */
function startRouter(routes, main) {
  startVisits();
  addEventListener("hashchange", () => {
    leaveVisit();
    navigate(routes, main);
  });
  addEventListener("keydown", (event) => isShortcut(event) && current.view?.onKey?.(event));
  navigate(routes, main);
}

/** @param {Record<string, Route>} routes @param {HTMLElement} main */
async function navigate(routes, main) {
  enterVisit();
  const { view: name, key, options } = currentAddress();
  if (current.place === `${name}/${key}` && current.view?.follow) {
    current.view.follow(options);
    return restoreScroll();
  }

  /** @type {typeof current} */
  const mine = { place: `${name}/${key}` };
  current = mine;
  const route = Object.hasOwn(routes, name) ? routes[name] : undefined;
  main.setAttribute("aria-busy", "true");
  /** @type {View} */
  let view;
  try {
    if (!route) throw new Error("The report has no such view.");
    view = await route.draw(decodeURIComponent(key), options);
  } catch (error) {
    view = notFoundView(error, key);
  }
  if (current !== mine) return;
  mine.view = view;
  document.title = [view.title, site.name, "Firsthand"].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll("header nav a")) {
    link.setAttribute("aria-current", link.getAttribute("data-section") === route?.section ? "page" : "false");
  }
  fill(main, view.content).classList.toggle("wide", Boolean(view.wide));
  main.removeAttribute("aria-busy");
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  view.follow?.(options);
  return restoreScroll();
}

/** What an old link names may only have moved. @param {unknown} error @param {string} key @returns {View} */
function notFoundView(error, key) {
  const name = lastPart(key, "/");
  const search = name && element("button.action", { click: () => openSearch(name) }, `Search for ${name}`);
  const home = element("a", { href: "#/" }, "Go to the overview");
  return { title: "Not found", content: [heading("Not found"), failure(error), tag("p.ways", search, home)] };
}
