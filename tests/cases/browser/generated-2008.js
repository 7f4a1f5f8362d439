// @runtime browser
const deliveries = new Map();
const [a, b] = [new MessageChannel(), new MessageChannel()];
a.port1.onmessage = b.port1.onmessage = window.onmessage = ({ data }) => deliveries.get(data)();
const send = (to, callback) => { const key = deliveries.size; deliveries.set(key, callback); to.postMessage(key) };
window.onunhandledrejection = (event) => { event.preventDefault(); event.reason() };
send(a.port2, () => { console.log(1) });
setTimeout(() => { console.log(2); send(window, () => { console.log(3) }) });
send(window, () => { console.log(4); send(a.port2, () => { console.log(5) }) });
Promise.reject(() => { console.log(6); queueMicrotask(() => { console.log(7) }) });
console.log(8);
