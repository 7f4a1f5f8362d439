const seconds = new Date().getTime() / 1000;
setTimeout(function () { console.log('Ran late:', new Date().getTime() / 1000 - seconds > 0.2); }, 50);
while (true) {
  if (new Date().getTime() / 1000 - seconds >= 0.3) { console.log('Looped'); break; }
}
