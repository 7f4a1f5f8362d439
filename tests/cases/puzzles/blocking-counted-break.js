function sleep(milliseconds) {
  var start = new Date().getTime();
  for (var i = 0; i < 1e7; i++) {
    if ((new Date().getTime() - start) > milliseconds) { break; }
  }
}
setTimeout(function () { console.log('timer') }, 40);
setImmediate(function () { console.log('immediate') });
console.log('sleeping'); sleep(80); console.log('awake');
