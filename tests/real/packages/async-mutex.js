import { Mutex, Semaphore, withTimeout } from "async-mutex";

const mutex = new Mutex();
for (const name of ["a", "b"]) {
  mutex.runExclusive(async () => {
    console.log("enter", name);
    await new Promise((resolve) => setImmediate(resolve));
    console.log("leave", name);
  });
}
Promise.resolve().then(() => console.log("microtask", mutex.isLocked()));
await mutex.waitForUnlock();
await withTimeout(new Semaphore(0), 50).acquire().catch((error) => console.log(error.message));
