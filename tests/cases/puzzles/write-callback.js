process.stdout.write('a\n', () => console.log('written'));
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
