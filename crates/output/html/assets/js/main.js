// The frame around the views, and the start.

/** @type {Record<string, Route>} */
const ROUTES = {
  "": { section: "", draw: overviewView },
  findings: { section: "findings", draw: findingsView },
  code: { section: "code", draw: codeView },
  module: { section: "code", draw: moduleView },
  package: { section: "code", draw: packageView },
  file: { section: "code", draw: fileView },
  mutants: { section: "mutants", draw: mutationView },
  siblings: { section: "siblings", draw: familiesView },
  family: { section: "siblings", draw: familyView },
  tests: { section: "tests", draw: suitesView },
  suite: { section: "tests", draw: suiteView },
  test: { section: "tests", draw: testView },
  "test-source": { section: "tests", draw: testSourceView },
};

const THEME_KEY = "firsthand-theme";

/** Follows the system until the user chooses. */
function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** Some browsers refuse storage to a page from disk. @type {Storage | undefined} */
  let storage;
  try {
    storage = localStorage;
  } catch {}
  const apply = () => (root.dataset.theme = storage?.getItem(THEME_KEY) ?? (system.matches ? "dark" : "light"));
  const click = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    if ((root.dataset.theme === "dark") === system.matches) storage?.removeItem(THEME_KEY);
    else storage?.setItem(THEME_KEY, root.dataset.theme);
  };
  system.addEventListener("change", apply);
  apply();
  return element(
    "button.theme",
    { click, "aria-label": "Switch between light and dark", title: "Light or dark" },
    tag("i"),
  );
}

/** @param {HTMLElement} main @param {HTMLElement} theme */
function frame(main, theme) {
  startSearch();
  addEventListener("keydown", (event) => {
    if ((event.key === "/" && isShortcut(event)) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      openSearch();
    }
  });
  /** @param {string} view @param {Children} label */
  const section = (view, ...label) => element("a", { href: address(view), "data-section": view }, label);
  const sections = [
    section("", "Overview"),
    section("findings", "To do", site.findings > 0 && tag("span.chip", number(site.findings))),
    section("code", "Code"),
    site.mutated && section("mutants", "Mutants"),
    section("siblings", "Siblings"),
    site.knowsCallers && section("tests", "Tests"),
  ];
  const brand = element("a.brand", { href: "#/" }, tag("i"), "Firsthand");
  const find = element(
    "button.find",
    { click: () => openSearch(), "aria-label": "Search" },
    tag("i"),
    tag("span", "Search"),
    tag("kbd", "/"),
  );
  const skip = element("button.skip", { click: () => main.focus() }, "Skip to the content");
  const caveats = [
    !site.complete && ["The data is incomplete. ", element("a", { href: "#/" }, "The overview says why.")],
    site.narrowed && "Only changed methods are counted.",
  ];
  main.before(tag("header", skip, brand, element("nav", { "aria-label": "Sections" }, sections), find, theme));
  main.before(...caveats.filter(Boolean).map((caveat) => tag("p.caveat", caveat)));
}

async function start() {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const summary = main.firstElementChild;
  const theme = themeButton();
  fill(main).tabIndex = -1;
  try {
    site = await load("site");
  } catch (error) {
    return fill(main, failure(error), summary);
  }
  frame(main, theme);
  startRouter(ROUTES, main);
}

start();
