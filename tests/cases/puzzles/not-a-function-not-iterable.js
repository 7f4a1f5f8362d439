// The usual slips with lists of promises and of callbacks, and what V8 calls them.
const show = (error) => console.log(error.message);
const attempt = (action) => {
  try {
    action();
  } catch (error) {
    show(error);
  }
};
const load = () => {};

Promise.all(load()).catch(show);
Promise.race(3).catch(show);
Promise.allSettled(null).catch(show);
Promise.any(true).catch(show);
Promise.all(load).catch(show);
Promise.all(Promise.resolve(1), Promise.resolve(2)).catch(show);
Promise.all("ab").then(console.log);

const count = 5;
const none = 0;
attempt(() => [load, count].then(show));
attempt(() => ({ then() {} }).catch(show));
attempt(() => ({}).then(show));
attempt(() => ({ a: 1, b: 2 }).then(show));
attempt(() => (none || count)());
attempt(() => (count + 1 + none).then(show));
attempt(() => (-count).then(show));
attempt(() => [true, null][0]());
attempt(() => (none ? load : count)());
