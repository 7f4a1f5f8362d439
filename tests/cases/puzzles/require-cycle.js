console.log('main starts');
const a = require('./parts/a');
console.log('main', a, require('./parts/a.js') === a, require('./parts/settings.json'), require.main === module);
try { require('./parts/absent') } catch (e) { console.log(e.code) }
