// A frame runs the callbacks that were waiting, with microtasks after each.
// @runtime browser
requestAnimationFrame(() => {
  console.log("frame 1");
  cancelAnimationFrame(cancelled);
  requestAnimationFrame(() => console.log("next frame"));
  setTimeout(() => console.log("timeout"));
  Promise.resolve().then(() => console.log("promise"));
});
const cancelled = requestAnimationFrame(() => console.log("never"));
requestAnimationFrame(() => console.log("frame 2"));
