import debounce from "lodash.debounce";

const save = debounce((value) => console.log("saved", value), 200);
save(1);
setTimeout(() => save(2), 100);
setTimeout(() => console.log("still waiting"), 250);
setTimeout(() => {
  save(3);
  save.flush();
  console.log("flushed");
}, 450);
