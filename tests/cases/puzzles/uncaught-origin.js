process.on('uncaughtException', (err, origin) => console.log(origin, err.code, err.message));
Promise.reject(42);
setTimeout(() => nonexistentFunc(), 30);
setTimeout(() => console.log('still running'), 80);
