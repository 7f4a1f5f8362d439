// `assert`. A failure's own message has Node's first line, but no diff of two objects.

type Message = string | Error | undefined;

export default (host: Host) => {
  const { isDeepEqual, isLooselyEqual } = host.load("node/deep-equal");
  const inspect = (value: unknown) => host.inspect(value);

  class AssertionError extends Error {
    constructor(
      details: { message?: string; actual?: unknown; expected?: unknown; operator?: string },
      generatedMessage = false,
    ) {
      super(details.message);
      const { actual, expected, operator } = details;
      Object.assign(this, { generatedMessage, code: "ERR_ASSERTION", actual, expected, operator, diff: "simple" });
      Object.defineProperty(this, "name", { value: "AssertionError", writable: true });
      this.stack = String(this);
    }
    toString() {
      return `${this.name} [ERR_ASSERTION]: ${this.message}`;
    }
  }

  function createFailure(
    message: Message,
    defaultMessage: string,
    operator: string,
    actual?: unknown,
    expected?: unknown,
  ) {
    if (message instanceof Error) return message;
    return new AssertionError(
      { message: message ?? defaultMessage, actual, expected, operator },
      message === undefined,
    );
  }

  const createComparison =
    (
      operator: string,
      predicate: (actual: unknown, expected: unknown) => boolean,
      defaultMessage: (actual: string, expected: string) => string,
    ) =>
    (actual: unknown, expected: unknown, message?: Message) => {
      if (!predicate(actual, expected))
        throw createFailure(message, defaultMessage(inspect(actual), inspect(expected)), operator, actual, expected);
    };

  function ok(value: unknown, message?: Message) {
    if (!value) throw createFailure(message, "The expression evaluated to a falsy value", "==", value, true);
  }

  function matchesError(error: unknown, expected: unknown): boolean {
    if (expected instanceof RegExp) return expected.test(String(error));
    if (typeof expected === "function") {
      if (expected.prototype && error instanceof expected) return true;
      return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true;
    }
    const keys = [...Object.keys(expected as Properties), ...(expected instanceof Error ? ["name", "message"] : [])];
    return keys.every((key) => {
      const [actual, expectedValue] = [(error as Properties | undefined)?.[key], (expected as Properties)[key]];
      return expectedValue instanceof RegExp && typeof actual === "string"
        ? expectedValue.test(actual)
        : isDeepEqual(actual, expectedValue, true);
    });
  }

  /** `caught` holds the error, if there was one. */
  function checkOutcome(operator: string, caught: unknown[], expected?: unknown, message?: Message) {
    if (typeof expected === "string") [expected, message] = [undefined, expected];
    const noun = /hrow/.test(operator) ? "exception" : "rejection";
    const isMatch = caught.length > 0 && (expected === undefined || matchesError(caught[0], expected));
    const suffix = message ? `: ${message}` : ".";
    if (operator.startsWith("doesNot")) {
      const actual = `Actual message: "${(caught[0] as Error | undefined)?.message}"`;
      if (isMatch)
        throw createFailure(undefined, `Got unwanted ${noun}${suffix}\n${actual}`, operator, caught[0], expected);
      if (caught.length) throw caught[0];
    } else if (!caught.length) {
      const name = typeof expected === "function" && expected.name ? ` (${expected.name})` : "";
      throw createFailure(undefined, `Missing expected ${noun}${name}${suffix}`, operator, undefined, expected);
    } else if (!isMatch) {
      throw createFailure(message, `The error does not match ${inspect(expected)}`, operator, caught[0], expected);
    }
  }

  const createThrowsAssertion = (operator: string) => (block: Callable, expected?: unknown, message?: Message) => {
    const caught = [];
    try {
      block();
    } catch (error) {
      caught.push(error);
    }
    checkOutcome(operator, caught, expected, message);
  };

  // Two async functions deep, as in Node, so that it takes as many turns.
  const createRejectsAssertion =
    (operator: string) => async (block: unknown, expected?: unknown, message?: Message) => {
      const settle = async () => {
        const promise = typeof block === "function" ? block() : block;
        try {
          await promise;
          return [];
        } catch (error) {
          return [error];
        }
      };
      checkOutcome(operator, await settle(), expected, message);
    };

  const isMatch = (text: unknown, pattern: unknown) => typeof text === "string" && (pattern as RegExp).test(text);
  const strictComparisons = {
    strictEqual: createComparison(
      "strictEqual",
      Object.is,
      (actual, expected) => `Expected values to be strictly equal:\n\n${actual} !== ${expected}\n`,
    ),
    notStrictEqual: createComparison(
      "notStrictEqual",
      (actual, expected) => !Object.is(actual, expected),
      (actual) => `Expected "actual" to be strictly unequal to: ${actual}`,
    ),
    deepStrictEqual: createComparison(
      "deepStrictEqual",
      (actual, expected) => isDeepEqual(actual, expected, true),
      (actual, expected) => `Expected values to be strictly deep-equal:\n\n${actual} !== ${expected}\n`,
    ),
    notDeepStrictEqual: createComparison(
      "notDeepStrictEqual",
      (actual, expected) => !isDeepEqual(actual, expected, true),
      (actual) => `Expected "actual" not to be strictly deep-equal to:\n\n${actual}\n`,
    ),
  };
  const shared = {
    ...strictComparisons,
    AssertionError,
    ok,
    match: createComparison(
      "match",
      isMatch,
      (actual, expected) => `The input did not match the regular expression ${expected}. Input:\n\n${actual}\n`,
    ),
    doesNotMatch: createComparison(
      "doesNotMatch",
      (actual, expected) => !isMatch(actual, expected),
      (actual, expected) =>
        `The input was expected to not match the regular expression ${expected}. Input:\n\n${actual}\n`,
    ),
    throws: createThrowsAssertion("throws"),
    doesNotThrow: createThrowsAssertion("doesNotThrow"),
    rejects: createRejectsAssertion("rejects"),
    doesNotReject: createRejectsAssertion("doesNotReject"),
    fail(message?: Message) {
      throw createFailure(message, "Failed", "fail");
    },
    ifError(value: unknown) {
      if (value === null || value === undefined) return;
      throw createFailure(
        `ifError got unwanted exception: ${value instanceof Error ? value.message : inspect(value)}`,
        "",
        "ifError",
        value,
        null,
      );
    },
    partialDeepStrictEqual: () => host.abortUnsupported("assert.partialDeepStrictEqual"),
  };

  const strict = Object.assign((value: unknown, message?: Message) => ok(value, message), shared, {
    equal: strictComparisons.strictEqual,
    notEqual: strictComparisons.notStrictEqual,
    deepEqual: strictComparisons.deepStrictEqual,
    notDeepEqual: strictComparisons.notDeepStrictEqual,
  });
  const assert = Object.assign(ok, shared, {
    equal: createComparison("==", isLooselyEqual, (actual, expected) => `${actual} == ${expected}`),
    notEqual: createComparison(
      "!=",
      (actual, expected) => !isLooselyEqual(actual, expected),
      (actual, expected) => `${actual} != ${expected}`,
    ),
    deepEqual: createComparison(
      "deepEqual",
      (actual, expected) => isDeepEqual(actual, expected, false),
      (actual, expected) =>
        `Expected values to be loosely deep-equal:\n\n${actual}\n\nshould loosely deep-equal\n\n${expected}`,
    ),
    notDeepEqual: createComparison(
      "notDeepEqual",
      (actual, expected) => !isDeepEqual(actual, expected, false),
      (actual) => `Expected "actual" not to be loosely deep-equal to:\n\n${actual}`,
    ),
    strict: Object.assign(strict, { strict }),
  });
  return { assert, strict };
};
