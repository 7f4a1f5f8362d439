// héllo
const fs = require('fs'), path = require('path');
fs.readFile(path.join(__dirname, path.basename(__filename)), (err, data) => {
  if (err) throw err;
  console.log(data, data.length, data.slice(0, 9).toString(), `${data}`.split('\n').length);
  console.log(data.toString('base64', 0, 8), data.toString('hex', 0, 4), JSON.stringify(data.subarray(0, 2)));
});
console.log(Buffer.concat([Buffer.from('a'), Buffer.from('Yg==', 'base64')]), Buffer.byteLength('é'));
