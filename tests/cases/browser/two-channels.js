// Each port has one task waiting at first, and queues the rest when that has run.
// @runtime browser
const [a, b] = [new MessageChannel(), new MessageChannel()];
a.port1.onmessage = b.port1.onmessage = ({ data }) => console.log(data);
b.port2.postMessage("b1");
a.port2.postMessage("a1");
a.port2.postMessage("a2");
b.port2.postMessage("b2");
