const compose = fns => ctx => { const go = i => i === fns.length ? Promise.resolve() : Promise.resolve(fns[i](ctx, () => go(i + 1))); return go(0) };
compose([
  async (c, next) => { console.group('one'); await next(); console.groupEnd(); console.log('one end', c) },
  (c, next) => { console.count('calls'); next(); console.log('two\nend') },
  async c => { await 0; c.body = ['x']; console.count('calls') },
])({});
