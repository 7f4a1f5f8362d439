import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

const limit = pLimit(2);
const tasks = [350, 100, 100, 300].map((delay, index) =>
  limit(async () => {
    console.log("start", index, limit.activeCount, limit.pendingCount);
    await sleep(delay);
    console.log("end", index);
    return index;
  }),
);
Promise.resolve().then(() => console.log("microtask"));
console.log(await Promise.all(tasks));
