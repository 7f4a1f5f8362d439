const target = new EventTarget();
target.addEventListener('ping', e => { console.log('first', e.detail); queueMicrotask(() => console.log('microtask')) });
target.addEventListener('ping', { handleEvent(e) { console.log('second', e.target === target); e.stopImmediatePropagation() } });
target.addEventListener('ping', () => console.log('third'));
console.log(target.dispatchEvent(new CustomEvent('ping', { detail: { n: 1 } })));
