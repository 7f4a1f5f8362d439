let runs = 0;
const id = setInterval(() => {
  console.log('run', ++runs);
  for (const end = Date.now() + 70; Date.now() < end;);
  if (runs === 3) clearInterval(id);
}, 50);
setTimeout(() => console.log('timeout'), 160);
