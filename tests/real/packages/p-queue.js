import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

const queue = new PQueue({ concurrency: 1, timeout: 150 });
queue.on("active", () => console.log("active", queue.size));
queue.on("idle", () => console.log("idle"));
queue.add(() => sleep(50, "first")).then(console.log);
queue.add(() => sleep(400, "too slow")).catch((error) => console.log(error.name));
queue.add(() => "urgent", { priority: 1 }).then(console.log);
await queue.onIdle();
console.log("done");
