// @runtime browser
const deliveries = new Map();
const [a, b] = [new MessageChannel(), new MessageChannel()];
a.port1.onmessage = b.port1.onmessage = window.onmessage = ({ data }) => deliveries.get(data)();
const send = (to, callback) => { const key = deliveries.size; deliveries.set(key, callback); to.postMessage(key) };
window.onunhandledrejection = (event) => { event.preventDefault(); event.reason() };
setTimeout(() => { console.log(1) }, 2);
setTimeout(() => { console.log(2) }, 2);
send(b.port2, () => { console.log(3); send(b.port2, () => { console.log(4); queueMicrotask(() => { console.log(5) }) }); send(a.port2, () => { console.log(6); queueMicrotask(() => { console.log(7) }) }) });
send(b.port2, () => { console.log(8); queueMicrotask(() => { console.log(9) }) });
setTimeout(() => { console.log(10); queueMicrotask(() => { console.log(11) }) });
console.log(12);
