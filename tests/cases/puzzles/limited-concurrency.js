class Scheduler {
  constructor(max) { this.max = max; this.count = 0; this.queue = [] }
  async add(fn) {
    if (this.count >= this.max) await new Promise(resolve => this.queue.push(resolve));
    this.count++;
    const res = await fn();
    this.count--;
    this.queue.shift()?.();
    return res;
  }
}
const scheduler = new Scheduler(2);
const addTask = (time, order) => scheduler.add(() => new Promise(r => setTimeout(r, time))).then(() => console.log(order));
addTask(1000, '1'); addTask(500, '2'); addTask(300, '3'); addTask(400, '4');
console.log(scheduler);
