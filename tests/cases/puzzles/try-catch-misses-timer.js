try {
  setTimeout(() => { throw new Error('too late') }, 50);
} catch (e) { console.log('caught') }
process.on('exit', code => console.log('exit', code, process.exitCode));
setTimeout(() => console.log('never'), 100);
