async function run() {
  try { return Promise.reject(new Error('Oops')); } catch (e) { console.log('inner', e.message); } finally { console.log('finally'); }
}
run().catch(e => console.log('outer', e));
