const path = require.resolve('./counter');
require('./coun' + 'ter');
require(path);
console.log(require.cache[path].loaded, module.children.length, require.main === module);
delete require.cache[path];
require('./counter');
require.cache[path] = { exports: 'replaced' };
console.log(require('./counter'));
for (const attempt of [1, 2])
  try {
    require('./failing');
  } catch (error) {
    console.log(attempt, error.message);
  }
