// The state machines of a file's classes: a picture, a grid of states and methods, and what lies behind a transition.

/**
 * @typedef {object} Transition
 * @property {number} from
 * @property {number} to
 * @property {string} method
 * @property {number} count
 * @property {boolean} nondeterministic
 * @property {{ call: string, result: string, count: number }[]} calls
 * @property {number} distinct_calls
 * @property {{ class: string, name: string }[]} tests
 * @property {number} distinct_tests
 * @property {string[]} path
 * @property {string | null} new_test
 */
/** @typedef {{ kind: string, label: string[], name: string }} MachineState */
/** @typedef {{ title: string, states: MachineState[], transitions: Transition[] }} Machine */
/**
 * @typedef {object} FoundStates
 * @property {Machine[]} machines
 * @property {string[]} notes
 * @property {string[]} never_called
 * @property {{ path: string } | null} test_file
 */
/** @typedef {{ name: string, older: boolean, found: FoundStates, pictures: string[] }} ClassStates */

/** @param {string} path @returns {Tab} */
function statesTab(path) {
  const content = tag("div.states");
  const classes = load("states", path);
  /** @param {URLSearchParams} options */
  const follow = (options) =>
    classes.then(
      (all) => fill(content, statesOf(path, all, options)),
      (error) => fill(content, failure(error)),
    );
  return { content, follow };
}

/** @param {string} path @param {ClassStates[]} all @param {URLSearchParams} options @returns {Child} */
function statesOf(path, all, options) {
  const owner = all.find(({ name }) => name === options.get("class")) ?? all[0];
  const { machines, notes, never_called: neverCalled } = owner.found;
  const at = Math.max(
    0,
    machines.findIndex(({ title }) => title === options.get("by")),
  );
  /** @param {ClassStates} target @param {Machine | undefined} machine @param {Children} label */
  const choice = (target, machine, ...label) =>
    element(
      "a",
      {
        href: address("file", path, { tab: "states", class: target.name, by: machine?.title }),
        "aria-current": String(target === owner && (!machine || machine === machines[at])),
      },
      label,
    );
  /** @param {Machine} machine */
  const size = ({ states, transitions }) =>
    tag(
      "small",
      `${count(states.length, "state")}, ${number(transitions.filter((transition) => !transition.count).length)} untried`,
    );
  const list = element(
    "nav.card.machines",
    { "aria-label": "Machines" },
    all.length > 1 && [tag("h2", "Class"), all.map((target) => choice(target, undefined, target.name))],
    tag("h2", "States by"),
    machines.map((machine) => choice(owner, machine, tag("span", machine.title), size(machine))),
  );
  const remarks = [
    owner.older && notice("The tests have run again since these machines were drawn. Run states again."),
    neverCalled.length > 0 && notice(`Called in no state: ${neverCalled.join(", ")}.`, false),
    notes.map((note) => tag("p.quiet", note)),
  ];
  const none = notice("No call of the tests changes what an observer, a branch or a field shows.", false);
  return [list, machines.length ? machineView(owner, at, remarks) : tag("div", none, remarks)];
}

/** @param {ClassStates} owner @param {number} at @param {Child} remarks @returns {Child} */
function machineView({ found, pictures }, at, remarks) {
  const machine = found.machines[at];
  // As XML, in which `src/draw/svg.rs` of the states crate has escaped every name.
  const picture = new DOMParser().parseFromString(pictures[at], "image/svg+xml").documentElement;
  const hint = tag("p.quiet", "Choose a method in the picture or the grid to see its arguments, count and tests.");
  const details = element("aside.card.transitions", { "aria-live": "polite" }, hint);
  const main = tag(
    "div.drawing",
    tag("section.card.scroller", picture),
    card("In which states is a method called?", null, tag("div.scroller", stateGrid(machine))),
    remarks,
  );
  const choices = [...main.querySelectorAll("[data-transitions]")];
  /** @param {Element} choice */
  const numbers = (choice) => (choice.getAttribute("data-transitions") ?? "").split(" ").map(Number);
  /** @param {Element} choice */
  const choose = (choice) => {
    const chosen = numbers(choice);
    for (const other of choices) {
      other.setAttribute("aria-pressed", String(numbers(other).every((position) => chosen.includes(position))));
    }
    fill(
      details,
      chosen.map((position) => transitionDetails(machine, machine.transitions[position], found)),
    );
    details.scrollIntoView({ block: "nearest" });
  };
  for (const choice of choices) {
    choice.addEventListener("click", () => choose(choice));
    if (choice instanceof SVGElement) {
      choice.setAttribute("role", "button");
      choice.tabIndex = 0;
      choice.addEventListener("keydown", (event) => event.key === "Enter" && choose(choice));
    }
  }
  return [main, details];
}

/** The methods with gaps come first. @param {Machine} machine */
function stateGrid({ states, transitions }) {
  const columns = states.flatMap((state, at) => (state.kind === "normal" ? [at] : []));
  const own = transitions.map((transition, at) => ({ ...transition, at })).filter((transition) => transition.from > 0);
  /** @param {string} method @param {number} state */
  const cell = (method, state) => {
    const taken = own.filter((transition) => transition.method === method && transition.from === state);
    const calls = sum(taken.map((transition) => transition.count));
    const gaps = taken.filter((transition) => !transition.count).length;
    const partly = gaps > 0 && tag("span.gap", `, and ${count(gaps, "gap")}`);
    const label = calls ? [number(calls), partly] : tag("span.gap", "○ never");
    const button = element("button", { "data-transitions": taken.map((transition) => transition.at).join(" ") }, label);
    return tag("td", taken.length ? button : tag("span.absent"));
  };
  /** @param {string} method */
  const gaps = (method) => own.filter((transition) => transition.method === method && !transition.count).length;
  const methods = [...new Set(own.map((transition) => transition.method))].sort(
    (a, b) => gaps(b) - gaps(a) || byName(a, b),
  );
  const heads = columns.map((at) =>
    element(
      "th",
      { scope: "col" },
      states[at].label.map((line) => tag("div", line)),
    ),
  );
  const rows = methods.map((method) =>
    tag(
      "tr",
      element("th", { scope: "row" }, method),
      columns.map((state) => cell(method, state)),
    ),
  );
  return tag("table.calls-by-state", tag("thead", tag("tr", tag("th", "Calls by tests"), heads)), tag("tbody", rows));
}

/** @param {Machine} machine @param {Transition} transition @param {FoundStates} found */
function transitionDetails({ states }, transition, found) {
  /** @param {number} state */
  const name = (state) => tag("code", states[state].name);
  /** @param {number} all @param {unknown[]} shown */
  const more = (all, shown) => all > shown.length && tag("li.quiet", `and ${number(all - shown.length)} more`);
  const calls = transition.calls.map(({ call, result, count: times }) =>
    tag("li", tag("code", call, result && ` → ${result}`), times > 0 && tag("span.quiet", `${number(times)}×`)),
  );
  const tests = transition.tests.map(({ class: suite, name }) =>
    tag("li", link({ text: `${lastPart(suite, ".")}.${name}`, suite, test: name.endsWith("[*]") ? undefined : name })),
  );
  const callers = [
    tag("h4", count(transition.distinct_tests, "test")),
    tag("ul.callers", tests, more(transition.distinct_tests, tests)),
  ];
  const gap = [
    tag("h4", "To get there"),
    tag("pre", transition.path.join("\n")),
    transition.new_test &&
      tag("p", "A proven test is ready: ", tag("code", transition.new_test), ` in ${found.test_file?.path}`),
  ];
  return tag(
    "section",
    tag(
      "h3",
      transition.method,
      " ",
      transition.count ? tag("span.chip", count(transition.count, "call")) : tag("span.chip.gap", "untried"),
    ),
    tag(
      "p",
      transition.from === transition.to
        ? ["Stays in ", name(transition.from)]
        : ["From ", name(transition.from), " to ", name(transition.to)],
    ),
    transition.nondeterministic && tag("p.quiet", "With the same arguments it can also lead elsewhere."),
    tag("ul.examples", calls, more(transition.distinct_calls, calls)),
    transition.count ? callers : gap,
  );
}
