// A timer, a message and a frame may come in any order.
// @runtime browser
requestAnimationFrame(() => console.log("frame"));
setTimeout(() => console.log("timeout"));
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => console.log("message");
port2.postMessage(null);
queueMicrotask(() => console.log("microtask"));
