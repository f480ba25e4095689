// Divides a box among items by their size.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * The layout of Bruls, Huizing and van Wijk: a strip along the shorter side grows while that makes its tiles squarer.
 * @param {number[]} sizes All above 0, and best with the largest first.
 * @param {Box} box
 * @param {number} shape The ratio of width to height that counts as square.
 * @returns {Box[]} One for each size.
 */
function squarify(sizes, box, shape) {
  const narrowed = inStrips(sizes, { ...box, x: 0, width: box.width / shape });
  return narrowed.map((own) => ({ ...own, x: box.x + own.x * shape, width: own.width * shape }));
}

/** @param {number[]} sizes @param {Box} box */
function inStrips(sizes, box) {
  const scale = (box.width * box.height) / sum(sizes);
  const areas = sizes.map((size) => size * scale);
  /** @type {Box[]} */
  const boxes = [];
  let { x, y, width, height } = box;
  while (boxes.length < areas.length) {
    const upright = width >= height;
    const side = Math.min(width, height);
    const strip = nextStrip(areas.slice(boxes.length), side);
    const depth = sum(strip) / side;
    let offset = 0;
    for (const area of strip) {
      const length = area / depth;
      if (upright) boxes.push({ x, y: y + offset, width: depth, height: length });
      else boxes.push({ x: x + offset, y, width: length, height: depth });
      offset += length;
    }
    if (upright) {
      x += depth;
      width -= depth;
    } else {
      y += depth;
      height -= depth;
    }
  }
  return boxes;
}

/** The first few of the areas, as many as are squarest side by side. @param {number[]} areas @param {number} side */
function nextStrip(areas, side) {
  /** The greatest ratio of a tile's sides. @param {number} length */
  const worst = (length) => {
    const strip = areas.slice(0, length);
    const square = (sum(strip) / side) ** 2;
    return Math.max(Math.max(...strip) / square, square / Math.min(...strip));
  };
  let length = 1;
  while (length < areas.length && worst(length + 1) <= worst(length)) length++;
  return areas.slice(0, length);
}
