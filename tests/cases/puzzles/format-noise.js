const circular = { name: 'a', when: new Date(0), re: /x/gi, [Symbol('s')]: 1n, 'two words': undefined }; circular.self = circular;
setTimeout(console.log, 20, '%s|%d|%i|%f|%j|%O|%c|%%|%s', 'str', '0x10', 4.7, '1.5e1x', { a: [1] }, { b: 1 }, 'color: red');
Promise.resolve(circular).then(console.log);
console.log("it's", ["it's", 'a\nb', -0], new Uint8Array(3), Object.create(null), new (class Point { x = 1; static z })(), [function f() {}, () => {}, Symbol.iterator], new Number(1), new WeakSet());
