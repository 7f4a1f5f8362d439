console.log('library');
Object.assign(exports, { b: 1 });
