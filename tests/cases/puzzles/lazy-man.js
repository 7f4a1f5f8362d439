class LazyMan {
  #tasks = [];
  constructor(name) { this.#tasks.push(() => console.log(`Hi, I am ${name}`)); setTimeout(async () => { for (const t of this.#tasks) await t() }) }
  #nap = s => () => new Promise(r => setTimeout(() => r(console.log(`Woke after ${s}`)), s * 1000));
  sleep(s) { this.#tasks.push(this.#nap(s)); return this }
  sleepFirst(s) { this.#tasks.unshift(this.#nap(s)); return this }
  eat(food) { this.#tasks.push(() => console.log('Eat ' + food)); return this }
}
console.log(new LazyMan('Hank').eat('lunch').sleep(2).sleepFirst(1).eat('dinner'));
