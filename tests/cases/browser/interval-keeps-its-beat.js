// The first run is 20 ms late, and the second is still due at 60 ms.
// @runtime browser
let runs = 0;
const interval = setInterval(() => {
  console.log("interval", ++runs);
  if (runs === 1) setTimeout(() => console.log("timeout"), 20);
  else clearInterval(interval);
}, 30);
for (const end = Date.now() + 50; Date.now() < end; );
