const { executionAsyncId, triggerAsyncId } = require('async_hooks');
const top = executionAsyncId();
setTimeout(() => { const id = executionAsyncId(); console.log(triggerAsyncId() === top, id > top); process.nextTick(() => console.log(triggerAsyncId() === id)) }, 10);
Promise.resolve().then(() => console.log(top, executionAsyncId()));
