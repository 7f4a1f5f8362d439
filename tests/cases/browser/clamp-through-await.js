// A timer's microtasks have its nesting level.
// @runtime browser
(async () => {
  for (let i = 0; i < 8; i++) await new Promise((resolve) => setTimeout(resolve));
  setTimeout(() => console.log("three"), 3);
  setTimeout(() => console.log("zero"), 0);
})();
