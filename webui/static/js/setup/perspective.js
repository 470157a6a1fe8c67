// The geometry of a grid that is seen at a slant.

/** The function that takes each of four points to its target, and the rest of the plane with them. */
export function through(points, targets) {
  const rows = points.flatMap(([x, y], n) => {
    const [u, v] = targets[n];
    return [
      [x, y, 1, 0, 0, 0, -u * x, -u * y, u],
      [0, 0, 0, x, y, 1, -v * x, -v * y, v],
    ];
  });
  for (let n = 0; n < 8; n++) {
    const best = rows.slice(n).reduce((a, b) => (Math.abs(b[n]) > Math.abs(a[n]) ? b : a));
    rows[rows.indexOf(best)] = rows[n];
    rows[n] = best.map((value) => value / best[n]);
    for (let other = 0; other < 8; other++) {
      if (other !== n)
        rows[other] = rows[other].map((value, k, row) => value - row[n] * rows[n][k]);
    }
  }
  const [a, b, c, d, e, f, g, h] = rows.map((row) => row[8]);
  return (point) => {
    const [x, y] = point;
    return [a * x + b * y + c, d * x + e * y + f].map((along) => along / (g * x + h * y + 1));
  };
}

/** A zone of one row or column is marked at its outer corners, since its cells' centres are in line. */
export const marksOutside = (part) => Math.min(part.rows, part.cols) === 1;

/** What a zone's corners mark, from the centre of its part. */
export function cornerPlaces(part) {
  const outward = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ];
  return part.corners.map(({ at }, n) =>
    at.map(
      (along, axis) => along + (marksOutside(part) ? (outward[n][axis] * part.pitch[axis]) / 2 : 0),
    ),
  );
}

export const inScene = (part) =>
  cornerPlaces(part).map(([x, y]) => [x + part.centre[0], y + part.centre[1]]);

/** How far a turning part's farthest corner sweeps beyond its side. */
export function overhang({ cells, cols, pitch }) {
  const half = pitch[0] / 2;
  const reaches = cells.map(({ at }) => Math.hypot(...at.map((along) => Math.abs(along) + half)));
  return Math.max(...reaches) - cols * half;
}

/** Where a fixed part's corners most likely are. A turntable needs more room than its drawing has. */
export function clearOf(turntable, part) {
  if (turntable.mount !== "turntable") return inScene(part);
  const side = (turntable.cols * turntable.pitch[0]) / 2;
  const away = (axis) => {
    const offsets = inScene(part).map((point) => point[axis] - turntable.centre[axis]);
    return Number(Math.min(...offsets) >= side) - Number(Math.max(...offsets) <= -side);
  };
  return inScene(part).map((point) =>
    point.map((along, n) => along + away(n) * overhang(turntable)),
  );
}

/** Four points in clockwise order, from the same first one. */
export function clockwise(points) {
  const [cx, cy] = [0, 1].map(
    (axis) => points.reduce((total, point) => total + point[axis], 0) / 4,
  );
  const bearing = ([x, y]) => Math.atan2(y - cy, x - cx);
  const swept = (point) => (bearing(point) - bearing(points[0]) + 2 * Math.PI) % (2 * Math.PI);
  return [...points].sort((a, b) => swept(a) - swept(b));
}

/** The same corners the other way round, from the same first one. */
export const reversed = (four) => [0, 3, 2, 1].map((n) => four[n]);

export const isMirrored = ([[ax, ay], [bx, by], [cx, cy]]) =>
  (bx - ax) * (cy - by) < (by - ay) * (cx - bx);

/** The same corners, starting from the one that is top left when `flatten` lays the table flat. */
export function upright(corners, flatten, part) {
  const all = [0, 1, 2, 3].map((n) => [...corners.slice(n), ...corners.slice(0, n)]);
  // An oblong tray may have been put down the other way round, and its long side tells.
  const isWide = (four) => {
    const [across, down] = [1, 3].map((n) =>
      Math.hypot(...four[n].map((along, axis) => along - four[0][axis])),
    );
    return across > down;
  };
  const oblong = part.mount === "loose" && part.rows !== part.cols;
  const fitting = all.filter((four) => isWide(four.map(flatten)) === isWide(cornerPlaces(part)));
  const turns = oblong && fitting.length ? fitting : all;
  const rightward = (four) => {
    const [[ax, ay], [bx, by]] = four.map(flatten);
    return (bx - ax) / Math.hypot(bx - ax, by - ay);
  };
  return turns.reduce((best, four) => (rightward(four) > rightward(best) ? four : best));
}
