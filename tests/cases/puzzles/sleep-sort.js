[30, 10, 40, 20].forEach(n => setTimeout(() => process.stdout.write(n + ' '), n * 5));
process.on('exit', () => process.stdout.write('\n'));
