const fs = require('node:fs');
fs.readFile('does-not-exist.txt', 'utf8', (err, data) => {
  console.log(err, data);
  fs.promises.readFile('nor-this.json').catch(e => console.log(e.code, e.syscall));
});
try { fs.readFileSync('/no/such/file') } catch ({ message }) { console.log(message) }
console.log(fs.existsSync(__filename), fs.existsSync('nope'));
