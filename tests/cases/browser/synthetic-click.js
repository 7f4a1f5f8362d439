// A script's own click keeps the stack busy, so no microtask runs between the listeners.
// @runtime browser
const [outer, inner] = [document.createElement("div"), document.createElement("div")];
outer.append(inner);
new MutationObserver((records) => console.log("mutations", records.length)).observe(outer, { attributes: true });
for (const [name, node] of Object.entries({ outer, inner })) {
  node.addEventListener("click", () => {
    console.log("click", name);
    setTimeout(() => console.log("timeout", name));
    Promise.resolve().then(() => console.log("promise", name));
    outer.setAttribute("data-last", name);
  });
}
inner.click();
console.log("after the click");
