function co(gen) {
  const it = gen();
  return new Promise((resolve, reject) => {
    (function step(method, arg) {
      let r; try { r = it[method](arg) } catch (e) { return reject(e) }
      r.done ? resolve(r.value) : Promise.resolve(r.value).then(v => step('next', v), e => step('throw', e));
    })('next');
  });
}
co(function* () { console.log(yield 1); try { yield Promise.reject(new RangeError('no')) } catch (e) { console.log(String(e)) } return 'end' }).then(console.log);
console.log('sync');
