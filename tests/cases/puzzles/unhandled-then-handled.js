process.on('unhandledRejection', (reason, promise) => console.log('Unhandled at:', promise, 'reason:', reason));
process.on('rejectionHandled', p => console.log('handled late', p));
const p = Promise.reject(new Error('boom'));
setTimeout(() => p.catch(e => console.log('caught', e.message)), 50);
