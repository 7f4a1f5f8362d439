// @title A click from a script
// @runtime browser
// @expect inner | outer | clicked | promise from inner | mutation | promise from outer

const outer = document.createElement("div");
const inner = outer.appendChild(document.createElement("div"));
new MutationObserver(() => console.log("mutation")).observe(outer, { attributes: true });

for (const [name, element] of Object.entries({ inner, outer })) {
  element.addEventListener("click", () => {
    console.log(name);
    Promise.resolve().then(() => console.log("promise from", name));
    outer.setAttribute("data-last", name);
  });
}

inner.click();
console.log("clicked");
