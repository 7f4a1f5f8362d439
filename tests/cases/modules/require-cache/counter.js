console.log('run', (globalThis.count = (globalThis.count ?? 0) + 1), require.main === module);
