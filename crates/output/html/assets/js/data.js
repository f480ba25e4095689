// Loads data files when a view asks for them. Each is a script that calls `receive`.

/** Known before the first view is drawn. @type {Site} */
let site;

/** @type {Map<string, Promise<unknown>>} */
const loaded = new Map();
/** @type {Map<string, (stamp: string, data: unknown) => void>} */
const awaited = new Map();

/**
 * @template {keyof Data} Kind
 * @param {Kind} kind
 * @param {string} key
 * @returns {Promise<Data[Kind]>}
 */
function load(kind, key = "") {
  const name = `${kind}:${key}`;
  const data = loaded.get(name) ?? loadScript(kind, key);
  loaded.set(name, data);
  return /** @type {Promise<Data[Kind]>} */ (data);
}

/** Settles when all data that was asked for has come, and has been drawn. */
async function allLoaded() {
  for (let known = -1; known !== loaded.size; ) {
    known = loaded.size;
    await Promise.allSettled(loaded.values());
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** @param {keyof Data} kind @param {string} key @returns {Promise<unknown>} */
function loadScript(kind, key) {
  const name = `${kind}:${key}`;
  const { files, stamp } = document.body.dataset;
  return new Promise((resolve, reject) => {
    const outdated = new Error("The report was written again since this page was opened. Reload the page.");
    awaited.set(name, (stampOfFile, data) => (stampOfFile === stamp ? resolve(data) : reject(outdated)));
    const missing = () => {
      loaded.delete(name);
      const subject = key.replace(/^\d+:/, "") || "This view";
      reject(new Error(`${subject} is not in the report, or a file is missing from the folder ${files}.`));
    };
    const script = element("script", { src: `${files}/${kind}-${hash(name)}.js?${stamp}`, error: missing });
    // A file that was cut short loads, but delivers nothing.
    script.addEventListener("load", () => awaited.has(name) && missing());
    document.head.append(script);
  });
}

/** @param {string} name @param {string} stamp @param {unknown} data */
function receive(name, stamp, data) {
  // In a large report, a file holds other views too.
  if (!loaded.has(name) && stamp === document.body.dataset.stamp) loaded.set(name, Promise.resolve(data));
  awaited.get(name)?.(stamp, data);
  awaited.delete(name);
}

/** FNV-1a, as in `src/files.rs`. @param {string} name */
function hash(name) {
  let value = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(name))
    value = BigInt.asUintN(64, (value ^ BigInt(byte)) * 0x100000001b3n);
  const bundles = BigInt(document.body.dataset.bundles ?? 0);
  return (bundles ? value % bundles : value).toString(16).padStart(16, "0");
}
