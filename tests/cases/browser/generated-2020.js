// @runtime browser
const deliveries = new Map();
const [a, b] = [new MessageChannel(), new MessageChannel()];
a.port1.onmessage = b.port1.onmessage = window.onmessage = ({ data }) => deliveries.get(data)();
const send = (to, callback) => { const key = deliveries.size; deliveries.set(key, callback); to.postMessage(key) };
window.onunhandledrejection = (event) => { event.preventDefault(); event.reason() };
setTimeout(() => { console.log(1); send(window, () => { console.log(2); Promise.reject(() => { console.log(3) }) }) }, 2);
send(a.port2, () => { console.log(4); send(a.port2, () => { console.log(5) }) });
setTimeout(() => { console.log(6) });
send(b.port2, () => { console.log(7); queueMicrotask(() => { console.log(8) }) });
console.log(9);
