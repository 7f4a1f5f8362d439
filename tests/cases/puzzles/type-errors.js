const get = () => {}; const user = null; const o = { list: [] };
const attempts = [() => get().then(console.log), () => user.name, () => o.missing(), () => o.list[0].id, () => { user.x = 1 }, () => get()(), () => new o.list(), () => { o = 1 }, () => [...get()], () => { const { a } = get(); }];
attempts.reduce((p, f) => p.then(f).catch(e => console.log(e.name, '-', e.message)), Promise.resolve());
