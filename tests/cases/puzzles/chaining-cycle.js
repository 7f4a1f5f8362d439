const promise = Promise.resolve().then(() => { return promise; })
promise.catch(e => console.log(e.name + ': ' + e.message))
