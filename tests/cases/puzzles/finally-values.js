Promise.resolve('1').then(res => { console.log(res) }).finally(() => { console.log('finally') })
Promise.resolve('2').finally((...args) => { console.log('finally2', args); return 'ignored' }).then(res => console.log('after finally2', res))
Promise.reject(3).finally(() => { throw 'from finally' }).catch(e => console.log('caught', e))
