// @title In a module, promises go before ticks
// @expect promise | tick | after the sleep

import { setTimeout as sleep } from "node:timers/promises";

process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("promise"));
await sleep(10);
console.log("after the sleep");
