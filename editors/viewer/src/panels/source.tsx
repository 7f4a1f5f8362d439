// The program's text, with the location of this step highlighted.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { parse, type ParseOptions, type ParsedToken } from "sugar-high/core";
import * as typescript from "sugar-high/lang/typescript";
import { page, type Cursor, type SourceLocation } from "../data";
import { Panel, VirtualList, scrollIntoBox } from "../components";

/** A larger file has no colours, and a longer line is cut, so that neither holds up a step. */
const MAX_HIGHLIGHTED_LENGTH = 100_000;
const MAX_COLUMNS = 1000;

const createLoopSyntax = (keywords: string[]): ParseOptions => ({
  keywords: new Set(keywords),
  onCommentStart: (first, second) => first === "#" || first + second === "//" || first + second === "/*",
  onCommentEnd: (before, last, _index, code, start) =>
    code[start + 1] === "*" ? before + last === "*/" : last === "\n",
  templateStrings: true,
});

function tokenizeLines(source: string): (readonly ParsedToken[])[] {
  const text = source.replaceAll("\r\n", "\n").replace(/\n$/, "");
  const rawLines = text.split("\n");
  const syntax = page.keywords ? createLoopSyntax(page.keywords) : typescript;
  const highlightedLines = text.length > MAX_HIGHLIGHTED_LENGTH ? [] : parse(text, syntax).lines;
  // Locations count columns in the real text, so colours are used only where they keep it whole.
  return rawLines.map((value, index) => {
    const tokens = highlightedLines[index]?.tokens;
    return tokens?.map((token) => token.value).join("") === value ? tokens : [{ type: "identifier", value }];
  });
}

/** The part of a line between two columns, counted from 0. */
function renderTokenRange(tokens: readonly ParsedToken[], startColumn: number, endColumn: number) {
  let end = 0;
  return tokens.flatMap(({ type, value }) => {
    const start = (end += value.length) - value.length;
    return end > startColumn && start < endColumn
      ? [<span class={type}>{value.slice(Math.max(0, startColumn - start), endColumn - start)}</span>]
      : [];
  });
}

function CodeLine({ tokens, location }: { tokens: readonly ParsedToken[]; location: SourceLocation | null }) {
  const start = location ? location.column - 1 : 0;
  const [first, last] = [Math.max(0, start - MAX_COLUMNS), start + MAX_COLUMNS];
  const end = location?.endLine === location?.line ? Math.min((location?.endColumn ?? 1) - 1, last) : last;
  return (
    <code>
      {first > 0 && "…"}
      {renderTokenRange(tokens, first, start)}
      {location && <mark>{renderTokenRange(tokens, start, end)}</mark>}
      {renderTokenRange(tokens, end, last)}
      {tokens.reduce((length, { value }) => length + value.length, 0) > last && "…"}
    </code>
  );
}

export function Source({ trace, stepIndex }: Cursor) {
  const { location } = trace.steps[stepIndex];
  // A step shows its own file. The user's choice holds until the next step that has one.
  const [selection, setSelection] = useState({ fileIndex: 0, location: null as SourceLocation | null });
  const fileIndex = location && location !== selection.location ? location.fileIndex : selection.fileIndex;
  const cache = useMemo(() => new Map<number, ReturnType<typeof tokenizeLines>>(), []);
  const lines = cache.get(fileIndex) ?? tokenizeLines(page.files[fileIndex].text);
  cache.set(fileIndex, lines);
  const markedLocation = location?.fileIndex === fileIndex ? location : null;
  useLayoutEffect(() => {
    if (location && location !== selection.location) setSelection({ fileIndex, location });
    scrollIntoBox(document.querySelector(".source .rows"), document.querySelector(".source mark"));
  }, [location]);
  useLayoutEffect(() => {
    scrollIntoBox(
      document.querySelector(".source .aside"),
      document.querySelector('.source .tab[aria-pressed="true"]'),
    );
  }, [fileIndex]);
  const tabs = page.files.map(({ name }, index) => (
    <button class="tab" aria-pressed={index === fileIndex} onClick={() => setSelection({ fileIndex: index, location })}>
      {name}
    </button>
  ));
  const renderRow = (index: number) => {
    const rowLocation = markedLocation?.line === index + 1 ? markedLocation : null;
    return (
      <div key={index} class="row" aria-current={rowLocation ? "step" : undefined}>
        <span class="gutter">{index + 1}</span>
        <CodeLine tokens={lines[index]} location={rowLocation} />
      </div>
    );
  };
  return (
    <Panel name="source" title="Source" aside={tabs.length > 1 && tabs}>
      <VirtualList
        key={fileIndex}
        label={page.files[fileIndex].name}
        rowCount={lines.length}
        focusIndex={markedLocation ? markedLocation.line - 1 : undefined}
        renderRow={renderRow}
      />
    </Panel>
  );
}
