const { inspect } = require("node:util");
const kRun = Symbol("run");
const event = "ready";

function makeJob(name) {
  return new (class Job {
    name = name
    async [kRun]() {
      await null;
      console.log(this.name, "ran");
    }
    static [`on${event}`]() {
      console.log(event);
    }
    [inspect.custom]() {
      return `<${this.name}>`;
    }
  })();
}

const job = makeJob("build");
job[kRun]().then(() => console.log(job));
process.nextTick(job.constructor.onready);
console.log(String(job[inspect.custom]).length, Reflect.ownKeys(job.constructor.prototype).length);
