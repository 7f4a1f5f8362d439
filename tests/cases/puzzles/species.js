class Logged extends Promise { constructor(f) { console.log('construct'); super(f) } }
const p = Logged.resolve(1).then(v => v + 1);
p.then(v => console.log(v, p, p instanceof Logged));
