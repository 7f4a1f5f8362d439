import { useLayoutEffect, useState } from "preact/hooks";

export interface AsyncResult<T> {
  value?: T;
  error?: string;
  /** Whether `value` or `error` belongs to earlier dependencies. */
  isPending: boolean;
}

/** Calls `load` whenever `dependencies` change, and cancels the previous call. The last outcome stays meanwhile. */
export function useResult<T>(load: (signal: AbortSignal) => Promise<T>, dependencies: unknown[]): AsyncResult<T> {
  const [outcome, setOutcome] = useState<{ value?: T; error?: string; dependencies?: unknown[] }>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    load(signal).then(
      (value) => signal.aborted || setOutcome({ value, dependencies }),
      (error: Error) => signal.aborted || setOutcome({ error: error.message, dependencies }),
    );
    return () => controller.abort();
  }, dependencies);
  const isCurrent = outcome.dependencies?.every((dependency, index) => dependency === dependencies[index]);
  return { value: outcome.value, error: outcome.error, isPending: !isCurrent };
}
