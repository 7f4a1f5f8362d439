// Deep comparison, for `assert` and `util`.

export default () => {
  const isObject = (value: unknown): value is Properties => typeof value === "object" && value !== null;
  const getTag = (value: unknown) => Object.prototype.toString.call(value);
  const isLooselyEqual = (actual: unknown, expected: unknown) => actual == expected || Object.is(actual, expected);

  /** `open` holds the pairs that are being compared further up, which count as equal. */
  function isDeepEqual(
    actual: unknown,
    expected: unknown,
    isStrict: boolean,
    ancestors: [unknown, unknown][] = [],
  ): boolean {
    if (!isObject(actual) || !isObject(expected))
      return isStrict || isObject(actual) || isObject(expected)
        ? Object.is(actual, expected)
        : isLooselyEqual(actual, expected);
    if (actual === expected || ancestors.some(([left, right]) => left === actual && right === expected)) return true;
    if (
      getTag(actual) !== getTag(expected) ||
      (isStrict && Object.getPrototypeOf(actual) !== Object.getPrototypeOf(expected))
    )
      return false;
    const isChildEqual = (left: unknown, right: unknown) =>
      isDeepEqual(left, right, isStrict, [...ancestors, [actual, expected]]);

    if (actual instanceof Map || actual instanceof Set) {
      const unmatched = [...(expected as unknown as Iterable<unknown>)];
      for (const item of actual) {
        const index = unmatched.findIndex((other) => isChildEqual(item, other));
        if (index < 0) return false;
        unmatched.splice(index, 1);
      }
      if (unmatched.length) return false;
    }
    const isWrapper = [Date, Number, String, Boolean].some((kind) => actual instanceof kind);
    if (isWrapper && !Object.is(actual.valueOf(), expected.valueOf())) return false;
    if ((actual instanceof RegExp || actual instanceof Error) && String(actual) !== String(expected)) return false;
    if (Array.isArray(actual) && actual.length !== expected.length) return false;
    const getKeys = (object: Properties) => (isStrict ? Reflect.ownKeys({ ...object }) : Object.keys(object));
    const [keys, others] = [getKeys(actual), new Set(getKeys(expected))];
    return (
      keys.length === others.size && keys.every((key) => others.has(key) && isChildEqual(actual[key], expected[key]))
    );
  }

  return {
    isDeepEqual,
    isLooselyEqual,
    isDeepStrictEqual: (actual: unknown, expected: unknown) => isDeepEqual(actual, expected, true),
  };
};
