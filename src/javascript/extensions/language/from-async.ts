// `Array.fromAsync`, with V8's number of microtasks. QuickJS's own takes fewer.

type Source = Iterable<unknown> & Properties;

export default (host: Host) => {
  async function fromAsync(items: Source, mapItem?: Callable, thisArgument?: unknown) {
    const result: unknown[] = [];
    if (!(items[Symbol.asyncIterator] ?? items[Symbol.iterator])) {
      for (const promisedItem of Array.from(items)) {
        const item = await promisedItem;
        result.push(mapItem ? await mapItem.call(thisArgument, item, result.length) : item);
      }
      return result;
    }

    const iterator = host.load("language/iteration").getAsyncIterator(items as never, 0, 0);
    let isMapping = false;
    try {
      for (;;) {
        const step = (await iterator.next!()) as IteratorResult<unknown>;
        if (step.done) return result;
        isMapping = true;
        result.push(mapItem ? await mapItem.call(thisArgument, step.value, result.length) : step.value);
        isMapping = false;
      }
    } catch (error) {
      // V8 closes an asynchronous source even if it was the source that failed, and always awaits once.
      await (isMapping || items[Symbol.asyncIterator] ? iterator.return?.() : undefined);
      throw error;
    }
  }

  return { "Array.fromAsync": fromAsync };
};
