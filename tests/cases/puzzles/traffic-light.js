const light = (colour, ms) => new Promise(r => setTimeout(() => { console.log(colour); r() }, ms));
let rounds = 0;
(function step() {
  light('red', 3000).then(() => light('green', 2000)).then(() => light('yellow', 1000)).then(() => ++rounds < 2 && step());
})();
