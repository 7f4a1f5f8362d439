// An interval is set again before its callback runs.
// @runtime browser
let runs = 0;
const interval = setInterval(() => {
  console.log("interval", ++runs);
  if (runs === 1) setTimeout(() => console.log("timeout"), 0);
  else clearInterval(interval);
}, 0);
