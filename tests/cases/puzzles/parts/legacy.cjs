exports.named = 'named';
process.nextTick(() => console.log('legacy tick'));
