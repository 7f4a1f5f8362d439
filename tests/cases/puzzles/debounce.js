function debounce(fn, wait) { var t; return function () { var args = arguments, self = this; clearTimeout(t); t = setTimeout(function () { fn.apply(self, args) }, wait) } }
var say = debounce(function () { console.log(arguments, arguments.length) }, 100);
say('a'); setTimeout(say, 50, 'b'); setTimeout(say, 120, 'c', 1); setTimeout(say, 400, 'd');
