// @runtime browser
const deliveries = new Map();
const [a, b] = [new MessageChannel(), new MessageChannel()];
a.port1.onmessage = b.port1.onmessage = window.onmessage = ({ data }) => deliveries.get(data)();
const send = (to, callback) => { const key = deliveries.size; deliveries.set(key, callback); to.postMessage(key) };
window.onunhandledrejection = (event) => { event.preventDefault(); event.reason() };
send(a.port2, () => { console.log(1); send(a.port2, () => { console.log(2); setTimeout(() => { console.log(3); queueMicrotask(() => { console.log(4); queueMicrotask(() => { console.log(5) }) }) }) }) });
send(b.port2, () => { console.log(6); setTimeout(() => { console.log(7) }, 2); setTimeout(() => { console.log(8) }, 2) });
send(b.port2, () => { console.log(9) });
send(a.port2, () => { console.log(10) });
console.log(11);
