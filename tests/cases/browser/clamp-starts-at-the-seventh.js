// From the seventh nested timer on, a delay of 0 is 4 ms.
// @runtime browser
function nest(level, limit) {
  if (level < limit) return setTimeout(() => nest(level + 1, limit));
  setTimeout(() => console.log(limit, "three"), 3);
  setTimeout(() => console.log(limit, "zero"), 0);
}
nest(0, 5);
setTimeout(() => nest(1, 6), 40);
