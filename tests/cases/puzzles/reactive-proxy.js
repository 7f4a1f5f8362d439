let queued = false;
const state = new Proxy({ count: 0 }, { set(t, k, v) { t[k] = v; if (!queued) { queued = true; queueMicrotask(() => { queued = false; console.log('render', state) }) } return true }, get(t, k) { return t[k] } });
state.count++; state.count++;
setTimeout(() => { state.count = 10 });
console.log('sync', state.count);
