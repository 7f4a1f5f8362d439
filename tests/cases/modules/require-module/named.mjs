Promise.resolve().then(() => console.log('microtask'));
export const a = 1;
