// Puts rooms on a grid so that those that adjoin are neighbours. The same rooms always give the same picture.

const TRIES_PER_ROOM = 1500;
let cache = new Map();

/** Each room's `[column, row]`, for rooms given as ids and `pairs` of ids that adjoin. */
export function arrange(rooms, pairs, columns) {
  const key = JSON.stringify([rooms, pairs, columns]);
  if (!cache.has(key)) {
    if (cache.size > 50) cache = new Map();
    cache.set(key, anneal(rooms, pairs, columns));
  }
  return cache.get(key);
}

function anneal(rooms, pairs, columns) {
  const neighbours = rooms.map(() => []);
  for (const [one, other] of pairs.map((pair) => pair.map((room) => rooms.indexOf(room)))) {
    neighbours[one].push(other);
    neighbours[other].push(one);
  }
  const cells = rooms.map((_, index) => index);
  const place = (cell) => [cell % columns, Math.floor(cell / columns)];
  const strain = (room) =>
    neighbours[room].reduce((sum, other) => {
      const across = Math.abs((cells[room] % columns) - (cells[other] % columns));
      const down = Math.abs(Math.floor(cells[room] / columns) - Math.floor(cells[other] / columns));
      return sum + across + down + (Math.max(across, down) > 1 ? 3 : 0);
    }, 0);
  const swap = (one, other) => ([cells[one], cells[other]] = [cells[other], cells[one]]);

  let seed = 1;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const tries = pairs.length ? TRIES_PER_ROOM * rooms.length : 0;
  for (let step = 0; step < tries; step++) {
    const one = Math.floor(random() * rooms.length);
    const other = Math.floor(random() * rooms.length);
    const before = strain(one) + strain(other);
    swap(one, other);
    const worse = strain(one) + strain(other) - before;
    if (worse > -2 * (1 - step / tries) * Math.log(random())) swap(one, other);
  }
  return new Map(rooms.map((room, index) => [room, place(cells[index])]));
}
