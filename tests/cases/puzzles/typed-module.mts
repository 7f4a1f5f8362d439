import { setTimeout as sleep } from 'node:timers/promises';
const order: Array<string> = [];
const step = async <T,>(name: string, ms: number, value: T): Promise<T> => { await sleep(ms); order.push(name); return value };
const [a, b] = await Promise.all([step('a', 60, 1), step('b', 20, 'two')] as const);
console.log({ a, b, order });
