// A timer with no delay is queued at once; one with a delay only between tasks.
// @runtime browser
setTimeout(() => console.log("five"), 5);
for (const end = Date.now() + 15; Date.now() < end; );
setTimeout(() => console.log("one"), 1);
setTimeout(() => console.log("zero"), 0);
