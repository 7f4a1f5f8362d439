const promise1 = new Promise((resolve) => { setTimeout(() => { resolve('success') }, 1000) })
const promise2 = promise1.then(() => { throw new Error('error!!!') })
promise2.catch(() => {})
console.log('promise1', promise1)
console.log('promise2', promise2)
setTimeout(() => {
  console.log('promise1', promise1)
  console.log('promise2', promise2)
}, 2000)
