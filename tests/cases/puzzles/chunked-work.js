const items = Array.from({ length: 250 }, (_, i) => i * i);
const out = [];
(function chunk() { out.push(...items.splice(0, 100)); console.log('chunk', out.length); items.length ? setImmediate(chunk) : console.log(out) })();
