// A treemap of packages and files. Area is lines, and the stronger a tile's colour, the more of them no test aims at.
// Every tile has a label: those that would be too small for one share a tile.

/**
 * @typedef {object} Tile
 * @property {string} label
 * @property {string} name In full.
 * @property {string} href
 * @property {Counts} counts
 * @property {Tile[]} files Of a package.
 */

/** The shares of indirect and missed lines above which a tile gets the next shade. */
const SHADES = [0, 0.1, 0.25, 0.5];
/** In pixels. */
const GROUP_LABEL = 22;
const LABEL_LINE = 14;
const MIN_TILE = { width: 62, height: 22, area: 2200 };
/** Labels want wide tiles. These ratios of width to height are tried in turn. */
const TILE_SHAPES = [1.8, 2.6, 1.2, 4];
/** If more of the code would be in packages that are too small to label, their parents are shown. */
const MAX_UNLABELLED = 0.3;

/**
 * @param {CodeRow[]} packages Empty to map only files.
 * @param {CodeRow[]} files Empty to map only packages.
 * @param {string} listed The address of a table that has the small ones too.
 */
function treemap(packages, files, listed) {
  const map = element("div.treemap", { role: "group", "aria-label": "Treemap" });
  new ResizeObserver(() => {
    const whole = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    if (whole.width === 0) return;
    const tiles = packages.length > 0 ? packageTiles(packages, files, whole) : files.map(fileTile);
    fill(map, drawTiles(tiles, whole, packages.length > 0 ? "package" : "file", listed));
  }).observe(map);
  const steps = ["none", "to 10%", "to 25%", "to 50%", "more"];
  const scale = steps.map((text, at) => tag("span", tag(`i.shade${at}`), text));
  return [map, tag("div.scale", tag("span", site.knowsCallers ? "Gap (indirect or missed):" : "Gap (missed):"), scale)];
}

/** @param {CodeRow} row @returns {Tile} */
function fileTile(row) {
  const name = rowName(row);
  return { label: name.replace(/\.\w+$/, ""), name, href: rowAddress(row), counts: measured(row.totals), files: [] };
}

/** @param {CodeRow[]} packages @param {CodeRow[]} files @param {Box} box */
function packageTiles(packages, files, box) {
  const prefix = commonPackage(packages.map((row) => row.name));
  let tiles = packages.map((row) => ({
    label: row.name.slice(prefix.length) || packageName(lastPart(row.name, ".")),
    name: packageName(row.name),
    href: rowAddress(row),
    counts: measured(row.totals),
    files: files.filter((file) => file.package === row.name).map(fileTile),
  }));
  const deepest = Math.max(...tiles.map((tile) => tile.label.split(".").length));
  for (let depth = deepest - 1; depth > 0; depth--) {
    const smallest = (totalSize(tiles) * MIN_TILE.area) / (box.width * box.height);
    const unlabelled = tiles.filter((tile) => sum(tile.counts) < smallest);
    if (totalSize(unlabelled) <= MAX_UNLABELLED * totalSize(tiles)) break;
    tiles = parentTiles(tiles, prefix, depth);
  }
  return tiles;
}

/** Joins the packages whose labels start with the same `depth` parts. @param {Tile[]} tiles @param {string} prefix @param {number} depth */
function parentTiles(tiles, prefix, depth) {
  const byParent = groupBy(tiles, (tile) => tile.label.replace(/\.\*$/, "").split(".").slice(0, depth).join("."));
  return [...byParent].map(([parent, members]) => {
    if (members.length === 1) return members[0];
    const href = address("code", "packages", { filter: prefix + parent });
    return { label: `${parent}.*`, name: `${prefix}${parent}.*`, href, counts: totalCounts(members), files: [] };
  });
}

/** @param {Tile[]} tiles @param {Box} box @param {string} noun @param {string} listed @returns {Children} */
function drawTiles(tiles, box, noun, listed) {
  return layOut(tiles, box, noun, listed).map(({ tile, box: own }) => {
    const inner = { x: own.x + 2, y: own.y + GROUP_LABEL, width: own.width - 4, height: own.height - GROUP_LABEL - 2 };
    const files = tile.files.length > 0 && holdsLabel(inner) ? layOut(tile.files, inner, "file", tile.href) : [];
    if (files.length === 0) return drawTile(tile, own, noun);
    const style = placed({ ...inner, y: own.y, height: GROUP_LABEL });
    const title = element("a.group", { href: tile.href, title: describe(tile), style }, tile.label);
    return [title, files.map((file) => drawTile(file.tile, file.box, "file"))];
  });
}

/**
 * Places as many of the largest tiles as can have a label, and one more for the rest.
 * @param {Tile[]} all @param {Box} box @param {string} noun @param {string} listed
 * @returns {{ tile: Tile, box: Box }[]}
 */
function layOut(all, box, noun, listed) {
  const tiles = all.filter((tile) => sum(tile.counts) > 0).sort((a, b) => sum(b.counts) - sum(a.counts));
  const smallest = (totalSize(tiles) * MIN_TILE.area) / (box.width * box.height);
  const strip = totalSize(tiles) * stripShare(box);
  for (let kept = tiles.filter((tile) => sum(tile.counts) >= smallest).length; ; kept--) {
    const rest = tiles.slice(kept);
    const merged = rest.length > 1 ? [restTile(rest, kept > 0 ? `more ${noun}` : noun, listed)] : rest;
    const shown = [...tiles.slice(0, kept), ...merged];
    // Only the last one can be drawn larger than it is.
    const sizes = shown.map((tile) => Math.max(sum(tile.counts), smallest));
    const attempts = [sizes];
    // Better a last tile that is too large, than a larger one lost in it.
    if (kept > 0 && sizes[kept - 1] > strip) attempts.push(sizes.map((size) => Math.max(size, strip)));
    const layouts = attempts.flatMap((attempt) => TILE_SHAPES.map((shape) => squarify(attempt, box, shape)));
    const boxes = layouts.find((layout) => kept === 0 || layout.every(holdsLabel));
    if (boxes) return shown.map((tile, at) => ({ tile, box: boxes[at] }));
  }
}

/** The size, beside 1 for all others, of a tile that holds a label even along a whole side of the box. @param {Box} box */
function stripShare({ width, height }) {
  const share = Math.min((MIN_TILE.width + 1) / width, (MIN_TILE.height + 1) / height);
  return share < 1 ? share / (1 - share) : Infinity;
}

/** @param {Tile[]} tiles @param {string} noun @param {string} href @returns {Tile} */
function restTile(tiles, noun, href) {
  const name = count(tiles.length, noun);
  return { label: name, name, href, counts: totalCounts(tiles), files: [] };
}

/** Files are no tab stops: there are hundreds, and the tables have them too. @param {Tile} tile @param {Box} box @param {string} noun */
function drawTile(tile, box, noun) {
  const { label, href, counts } = tile;
  const shade = SHADES.filter((limit) => gap(counts) / sum(counts) > limit).length;
  const lines = Math.floor((box.height - 8) / LABEL_LINE);
  const share = percent(gap(counts), sum(counts)).replace(/^0/, "<1");
  const showsGap = gap(counts) > 0 && lines > 2;
  const style = `${placed(box)};--lines:${Math.max(1, lines - Number(showsGap))}`;
  const words = label.split(/(?<=[a-z.])(?=[A-Z])|(?<=\.)/).map((word, at) => [at > 0 && tag("wbr"), word]);
  return element(
    `a.tile.shade${shade}`,
    { href, title: describe(tile), style, tabindex: noun === "file" && -1 },
    tag("span", words),
    showsGap && tag("small", share, box.width > 80 && " gap"),
  );
}

/** @param {Box} box */
function holdsLabel({ width, height }) {
  return width >= MIN_TILE.width && height >= MIN_TILE.height;
}

/** @param {Tile[]} tiles */
function totalSize(tiles) {
  return sum(totalCounts(tiles));
}

/** @param {Tile[]} tiles @returns {Counts} */
function totalCounts(tiles) {
  return site.reaches.map((_, at) => sum(tiles.map((tile) => tile.counts[at])));
}

/** @param {Tile} tile */
function describe({ name, counts }) {
  return `${name}\n${split(counts)}`;
}

/** @param {Box} box */
function placed({ x, y, width, height }) {
  const left = Math.round(x);
  const top = Math.round(y);
  return `left:${left}px;top:${top}px;width:${Math.round(x + width) - left}px;height:${Math.round(y + height) - top}px`;
}

