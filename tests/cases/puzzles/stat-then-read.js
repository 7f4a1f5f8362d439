const fs = require('fs/promises');
async function main() {
  const stats = await fs.stat(__dirname);
  console.log(stats.isDirectory(), stats.isFile());
  const text = await fs.readFile(__filename, { encoding: 'utf-8' });
  console.log(text.length === (await fs.stat(__filename)).size);
}
main().finally(() => console.log('done'));
setImmediate(() => console.log('immediate'));
