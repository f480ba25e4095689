// A treemap of packages and files. Area is lines, and the stronger a tile's colour, the more of them no test aims at.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/** The shares of indirect and missed lines above which a tile gets the next shade. */
const SHADES = [0, 0.1, 0.25, 0.5];
const GROUP_LABEL = 22;

/** @param {CodeRow[]} packages Empty to map only files. @param {CodeRow[]} files Empty to map only packages. */
function treemap(packages, files) {
  const map = element("div.treemap", { role: "group", "aria-label": "Treemap" });
  const prefix = commonPackage(packages.map((row) => row.package));
  /** @param {CodeRow} row */
  const label = (row) =>
    row.path
      ? lastPart(row.path, "/").replace(/\.\w+$/, "")
      : row.package.slice(prefix.length) || packageName(lastPart(row.package, "."));
  /** @param {CodeRow} row @param {Box} box */
  const group = (row, box) => {
    const own = files.filter((file) => file.package === row.package);
    const inner = { x: box.x + 2, y: box.y + GROUP_LABEL, width: box.width - 4, height: box.height - GROUP_LABEL - 2 };
    if (own.length === 0 || inner.width < 36 || inner.height < 14) return tile(row, label(row), inset(box, 2));
    const title = {
      href: codeAddress(row),
      title: describe(row),
      style: placed({ ...inner, y: box.y, height: GROUP_LABEL }),
    };
    return [
      element("a.group", title, label(row)),
      squarify(own, inner).map(([file, at]) => tile(file, label(file), at)),
    ];
  };
  new ResizeObserver(() => {
    const whole = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    if (whole.width === 0) return;
    if (packages.length === 0)
      fill(
        map,
        squarify(files, whole).map(([file, box]) => tile(file, label(file), box)),
      );
    else
      fill(
        map,
        squarify(packages, whole).map(([row, box]) => group(row, box)),
      );
  }).observe(map);
  const steps = ["none", "to 10%", "to 25%", "to 50%", "more"].map((text, at) =>
    tag("span", tag(`i.shade${at}`), text),
  );
  return [map, tag("div.scale", tag("span", site.knowsCallers ? "Gap (indirect or missed):" : "Gap (missed):"), steps)];
}

/** Files are no tab stops: there are hundreds, and the tables have them too. @param {CodeRow} row @param {string} label @param {Box} box */
function tile(row, label, box) {
  const counts = measured(row.totals);
  const shade = SHADES.filter((limit) => gap(counts) / sum(counts) > limit).length;
  const named = box.width > 60 && box.height > 24;
  return element(
    `a.tile.shade${shade}`,
    { href: codeAddress(row), title: describe(row), style: placed(box), tabindex: row.path && -1 },
    named && tag("span", label),
    named &&
      box.height > 44 &&
      gap(counts) > 0 &&
      tag("small", `${percent(gap(counts), sum(counts)).replace(/^0/, "<1")} gap`),
  );
}

/** @param {CodeRow} row */
function describe(row) {
  return `${row.path ? lastPart(row.path, "/") : packageName(row.package)}\n${split(measured(row.totals))}`;
}

/** @param {Box} box */
function placed({ x, y, width, height }) {
  const left = Math.round(x);
  const top = Math.round(y);
  return `left:${left}px;top:${top}px;width:${Math.round(x + width) - left}px;height:${Math.round(y + height) - top}px`;
}

/** @param {Box} box @param {number} by @returns {Box} */
function inset({ x, y, width, height }, by) {
  return Math.min(width, height) < 4 * by
    ? { x, y, width, height }
    : { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by };
}

/** What all packages lie in, with a dot at its end. @param {string[]} names */
function commonPackage(names) {
  let prefix = `${names[0]}.`;
  while (!names.every((name) => `${name}.`.startsWith(prefix))) prefix = prefix.replace(/[^.]*\.$/, "");
  return prefix;
}

/**
 * The layout of Bruls, Huizing and van Wijk: a strip along the shorter side grows while that makes its tiles squarer.
 * @param {CodeRow[]} rows @param {Box} box @returns {[CodeRow, Box][]}
 */
function squarify(rows, box) {
  const items = rows.map((row) => ({ row, size: sum(measured(row.totals)) })).filter((item) => item.size > 0);
  items.sort((a, b) => b.size - a.size);
  const scale = (box.width * box.height) / sum(items.map((item) => item.size));
  const areas = items.map((item) => item.size * scale);
  /** @type {[CodeRow, Box][]} */
  const tiles = [];
  let { x, y, width, height } = box;
  while (tiles.length < items.length) {
    const first = tiles.length;
    const upright = width >= height;
    const side = Math.min(width, height);
    /** @param {number} last @param {number} area */
    const worst = (last, area) => Math.max((side / area) ** 2 * areas[first], (area / side) ** 2 / areas[last]);
    let end = first + 1;
    let area = areas[first];
    while (end < items.length && worst(end, area + areas[end]) <= worst(end - 1, area)) area += areas[end++];
    const depth = area / side;
    for (let at = first, offset = 0; at < end; offset += areas[at++] / depth) {
      const length = areas[at] / depth;
      const place = upright
        ? { x, y: y + offset, width: depth, height: length }
        : { x: x + offset, y, width: length, height: depth };
      tiles.push([items[at].row, place]);
    }
    if (upright) {
      x += depth;
      width -= depth;
    } else {
      y += depth;
      height -= depth;
    }
  }
  return tiles;
}
