class Base { constructor() { this.ready = this.init() } async init() { console.log('base init', this.field); await 0; console.log('later', this.field) } }
class Child extends Base { field = 'set'; static { queueMicrotask(() => console.log('static block', Child)) } get size() { return 1 } }
new Child().ready.then(() => console.log('ready'));
