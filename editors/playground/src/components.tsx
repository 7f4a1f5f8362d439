// The components that several pages share.

import type { ComponentChildren } from "preact";
import type { AsyncResult } from "./core/use-result";

export const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const capitalizeSentence = (text: string) => (/^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text);

/** Renders backticks in `text` as code. Text in double quotes is the program's output, and stays as it is. */
export function Sentence({ text }: { text: string }) {
  const parts = text.split(/("[^"]*"|`[^`]+`)/);
  return <>{parts.map((part, index) => (index % 2 && part[0] === "`" ? <code>{part.slice(1, -1)}</code> : part))}</>;
}

export function ErrorMessage({ text }: { text: string }) {
  return (
    <p class="callout error" role="alert">
      <Sentence text={capitalizeSentence(text)} />
    </p>
  );
}

/** Renders the value of `result` with `children`, or its error. An outdated outcome fades after a short delay. */
export function ResultView<T>({
  result,
  children,
}: {
  result: AsyncResult<T>;
  children: (value: T) => ComponentChildren;
}) {
  return (
    <div class="result" aria-busy={result.isPending}>
      {result.isPending && <p class="busy-label">Working…</p>}
      <div class="result-body">
        {result.error !== undefined && <ErrorMessage text={result.error} />}
        {result.value !== undefined && children(result.value)}
      </div>
    </div>
  );
}
