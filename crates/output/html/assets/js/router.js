// Addresses are `#/view/key?option=value`. They hold names and never positions, so a link outlives the report.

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
/** How far the user had scrolled, by address. @type {Map<string, number>} */
const scrolled = new Map();

/** @param {string} view @param {string} key @param {Record<string, string | number | null | undefined>} options */
function address(view, key = "", options = {}) {
  const given = Object.entries(options).filter(([, value]) => value !== null && value !== undefined);
  const query = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join("&");
  const path = encodeURIComponent(key).replace(/%2F/g, "/").replace(/%24/g, "$$");
  return `#/${view}${path && "/" + path}${query && "?" + query}`;
}

/** @param {Link} link */
function addressOf({ file, line, suite, test, part }) {
  if (file !== undefined) return address("file", file, { line });
  if (suite === undefined) return null;
  return test === undefined ? address("suite", suite) : address("test", suite, { name: test, part: part || null });
}

/** Draws the view that the address names. @param {Record<string, Route>} routes @param {HTMLElement} main */
async function navigate(routes, main) {
  const [, name, key, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const options = new URLSearchParams(query);
  if (current.place === `${name}/${key}` && current.view?.follow) return current.view.follow(options);

  /** @type {typeof current} */
  const mine = { place: `${name}/${key}` };
  current = mine;
  const route = Object.hasOwn(routes, name) ? routes[name] : undefined;
  const scroll = history.state?.seen ? scrolled.get(location.hash) : undefined;
  main.setAttribute("aria-busy", "true");
  /** @type {View} */
  let view;
  try {
    if (!route) throw new Error("The report has no such view.");
    view = await route.draw(decodeURIComponent(key), options);
  } catch (error) {
    const home = element("a", { href: "#/" }, "Go to the overview");
    view = { title: "Not found", content: [heading("Not found"), failure(error), tag("p", home)] };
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
  if (scroll !== undefined) scrollTo(0, scroll);
  history.replaceState({ seen: true }, "");
}

/** @param {Record<string, Route>} routes @param {HTMLElement} main */
function startRouter(routes, main) {
  history.scrollRestoration = "manual";
  addEventListener("hashchange", (event) => {
    scrolled.set(new URL(event.oldURL).hash, scrollY);
    navigate(routes, main);
  });
  addEventListener("keydown", (event) => isShortcut(event) && current.view?.onKey?.(event));
  navigate(routes, main);
}
