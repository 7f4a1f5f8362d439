// @runtime browser
const deliveries = new Map();
const [a, b] = [new MessageChannel(), new MessageChannel()];
a.port1.onmessage = b.port1.onmessage = window.onmessage = ({ data }) => deliveries.get(data)();
const send = (to, callback) => { const key = deliveries.size; deliveries.set(key, callback); to.postMessage(key) };
window.onunhandledrejection = (event) => { event.preventDefault(); event.reason() };
send(a.port2, () => { console.log(1); Promise.reject(() => { console.log(2); queueMicrotask(() => { console.log(3) }); send(b.port2, () => { console.log(4); queueMicrotask(() => { console.log(5); queueMicrotask(() => { console.log(6) }) }) }) }); send(window, () => { console.log(7); queueMicrotask(() => { console.log(8) }) }) });
queueMicrotask(() => { console.log(9); queueMicrotask(() => { console.log(10) }) });
setTimeout(() => { console.log(11); queueMicrotask(() => { console.log(12) }) }, 2);
console.log(13);
