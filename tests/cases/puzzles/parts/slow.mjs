console.log('slow starts');
await new Promise(r => setTimeout(r, 50));
console.log('slow ends');
