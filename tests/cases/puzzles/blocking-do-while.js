function sleep(milliseconds) {
  const date = Date.now();
  let currentDate = null;
  do { currentDate = Date.now(); } while (currentDate - date < milliseconds);
}
setTimeout(() => { console.log('A'); sleep(100); setImmediate(() => console.log('C')); }, 20);
setTimeout(() => console.log('B'), 60);
