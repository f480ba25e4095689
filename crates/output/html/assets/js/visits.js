// What the reader did at each step of the browser's history, so that Back, Forward and Reload find a view as it was left.

/**
 * @typedef {object} Visit
 * @property {number | null} scroll Of the window; `null` until the reader leaves.
 * @property {{ top: number, left: number }[]} panels How far each of the view's `SCROLLING_PANELS` was scrolled.
 * @property {Record<string, boolean>} unfolded By the id of each fold.
 * @property {Record<string, number>} shown How many items of each long list were drawn.
 */

const SCROLLING_PANELS = "main :is(.inspector, .scroller, .machines)";
const VISITS_KEY = `firsthand-visits:${location.pathname}`;
const VISITS_STORED = 50;

/** By the id that each step has as its state. @type {Map<string, Visit>} */
const visits = new Map();
let visit = newVisit();

/** @returns {Visit} */
function newVisit() {
  return { scroll: null, panels: [], unfolded: {}, shown: {} };
}

/** Keeps the visits while the tab shows another page. Some browsers refuse storage to a page from disk. */
function startVisits() {
  history.scrollRestoration = "manual";
  try {
    const storage = sessionStorage;
    for (const [id, stored] of JSON.parse(storage.getItem(VISITS_KEY) ?? "[]")) visits.set(id, stored);
    addEventListener("pagehide", () => {
      leaveVisit();
      storage.setItem(VISITS_KEY, JSON.stringify([...visits].slice(-VISITS_STORED)));
    });
  } catch {}
}

/** Takes up the visit of the step that the history is at. */
function enterVisit() {
  const id = history.state ?? String(Math.random());
  history.replaceState(id, "");
  visit = visits.get(id) ?? newVisit();
  visits.set(id, visit);
}

function leaveVisit() {
  // A view that is still loading has not been scrolled.
  if (document.querySelector("main[aria-busy]")) return;
  visit.scroll = scrollY;
  const panels = [...document.querySelectorAll(SCROLLING_PANELS)];
  visit.panels = panels.map((panel) => ({ top: panel.scrollTop, left: panel.scrollLeft }));
}

/** Scrolls to where the reader was, and once more when the parts that load their own data are there. */
async function restoreScroll() {
  const restored = visit;
  const { scroll, panels } = restored;
  if (scroll === null) return;
  const apply = () => {
    scrollTo(0, scroll);
    document.querySelectorAll(SCROLLING_PANELS).forEach((panel, at) => panel.scrollTo(panels[at]));
  };
  apply();
  await allLoaded();
  if (visit === restored) apply();
}

/**
 * Something to unfold. Its content is drawn when it first shows.
 * @param {string} id Tells it from the view's other folds.
 * @param {Child} summary @param {() => Child} draw @param {boolean} startsOpen
 */
function fold(id, summary, draw, startsOpen = false) {
  const content = tag("div");
  const details = /** @type {HTMLDetailsElement} */ (tag("details", tag("summary", summary), content));
  const show = () => details.open && !content.firstChild && fill(content, draw());
  details.open = visit.unfolded[id] ?? startsOpen;
  details.addEventListener("toggle", () => {
    visit.unfolded[id] = details.open;
    show();
  });
  show();
  return details;
}

/**
 * Draws items a batch at a time into `parent`, and returns the button that draws the next.
 * @template T
 * @param {string} id Tells the list from the view's other ones.
 * @param {HTMLElement} parent @param {T[]} items @param {number} batch @param {(item: T, at: number) => HTMLElement} draw
 */
function inBatches(id, parent, items, batch, draw) {
  let shown = 0;
  /** @param {number} wanted */
  const drawMore = (wanted) => {
    const added = items.slice(shown, shown + wanted).map((item, at) => draw(item, shown + at));
    parent.append(...added);
    shown += added.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    button.hidden = shown === items.length;
    return added;
  };
  const click = () => {
    const [first] = drawMore(batch);
    visit.shown[id] = shown;
    // The button may vanish, and the focus should go on from the first new item.
    first.tabIndex = -1;
    first.focus({ preventScroll: true });
  };
  const button = element("button.more", { click });
  fill(parent);
  drawMore(visit.shown[id] ?? batch);
  return button;
}
