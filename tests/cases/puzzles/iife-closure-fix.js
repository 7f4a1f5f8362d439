for (var i = 1; i <= 3; i++) {
  (function (j) { setTimeout(function timer() { console.log('j = %d, i = %d', j, i); }, j * 100); })(i);
  setTimeout(console.log.bind(console, 'bound %s'), i * 100, i);
}
console.log(i)
