// A rejection is reported in a task of its own, so an earlier timer can still handle it.
// @runtime browser
addEventListener("unhandledrejection", (event) => console.log("unhandled", event.reason));
addEventListener("rejectionhandled", (event) => console.log("handled late", event.reason));
const [saved, lost] = [Promise.reject("saved"), Promise.reject("lost")];
setTimeout(() => {
  saved.catch(() => console.log("caught"));
  Promise.reject("second");
  setTimeout(() => lost.catch(() => console.log("caught late")));
});
