interface Task<T> { id: number; run(): Promise<T> }
type Result<T> = { id: number; value: T };
class Queue<T> {
  private readonly tasks: Task<T>[] = [];
  add(task: Task<T>): this { this.tasks.push(task); return this; }
  async *drain(): AsyncGenerator<Result<T>> { for (const t of this.tasks) yield { id: t.id, value: await t.run() }; }
}
const sleep = (ms: number): Promise<void> => new Promise<void>((r) => setTimeout(r, ms));
const q = new Queue<string>().add({ id: 1, run: async () => { await sleep(30); return 'slow' as string } }).add({ id: 2, run: async () => 'fast' });
void (async (): Promise<void> => { for await (const r of q.drain()) console.log(r!); })();
process.nextTick((): void => console.log('tick', q satisfies object));
