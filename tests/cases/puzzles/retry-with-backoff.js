class HttpError extends Error { constructor(status) { super(`HTTP ${status}`); this.name = 'HttpError'; this.status = status } }
let calls = 0;
const api = async () => { if (++calls < 4) throw new HttpError(500 + calls); return { ok: true } };
async function retry(fn, left = 2, ms = 50) {
  try { return await fn() } catch (cause) {
    if (!left) throw new Error('gave up', { cause });
    console.warn('retrying'); console.log('%s, %i left', cause.message, left);
    await new Promise(r => setTimeout(r, ms));
    return retry(fn, left - 1, ms * 2);
  }
}
retry(api).catch(console.log);
