// Loads a page as the HTML standard does: the parser and its scripts, `DOMContentLoaded`, `load`, and then the clicks.

interface PageDescription {
  /** Null for a program that is one script. */
  html: { nodes: FlatNode[]; scripts: { nodeCount: number; isDeferred: boolean }[] } | null;
  /** The selectors of the `@click` directives. */
  clicks: string[];
  isModule: boolean;
}

interface Ops {
  describePage(): string;
  /** Returns the promise of a module's evaluation, and nothing for a classic script. */
  runScript(scriptIndex: number): Promise<void> | undefined;
  queuePageTask(
    kind: "script" | "parser" | "DOMContentLoaded" | "load",
    callback: () => void,
    scriptIndex?: number,
  ): void;
  /** Calls `callback` as the task of a click, after the user's pause. */
  queueClick(clickIndex: number, callback: () => void): void;
  /** Ends the run with an error at the `@click`, whose message is the selector and then `reason`. */
  rejectClick(clickIndex: number, reason: string): never;
  /** Whether a timer, a message or a frame has run. */
  hasFirstTaskEnded(): boolean;
}

export default (host: Host, ops: Ops) => {
  const { html, clicks, isModule } = JSON.parse(ops.describePage()) as PageDescription;
  const { Event, fireEvent } = host.load("web/event-target");
  const LOAD_EVENTS = ["DOMContentLoaded", "load", "readystatechange", "pageshow"];
  /** A user's click also causes these events, which are not dispatched. */
  const POINTER_EVENT = /^(pointer|mouse|focus|blur$|selectstart$)/;

  // A module runs after the parser has finished.
  let readyState = isModule ? "interactive" : "loading";
  let hasStarted = false;
  /** The nodes that the parser has inserted, by their index in `html.nodes`. */
  const parsedNodes: DomNode[] = [];

  const getNodes = () => host.load("dom/nodes");
  const runAfterMicrotasks = (callback: () => void) => host.load("dom/window").runAfterMicrotasks(callback);

  function fireTrustedEvent(target: object, type: string, bubbles: boolean, onDone: () => void) {
    fireEvent(target, Object.assign(new Event(type, { bubbles }), { isTrusted: true }), onDone);
  }

  function changeReadyState(state: string, onDone: () => void) {
    if (state === readyState) return onDone();
    readyState = state;
    fireTrustedEvent(getNodes().document, "readystatechange", false, onDone);
  }

  function insertNodes(nodeCount: number) {
    getNodes().insertFlatNodes(
      getNodes().document,
      html?.nodes.slice(parsedNodes.length, nodeCount) ?? [],
      parsedNodes,
    );
  }

  function runScript(scriptIndex: number) {
    const reportException = (error: unknown) => host.load("dom/errors").reportException(error);
    try {
      void ops.runScript(scriptIndex)?.catch(reportException);
    } catch (error) {
      reportException(error);
    }
  }

  /** Returns the index of the first script from `startIndex` on that `isDeferred` or is not, or -1. */
  function findScript(startIndex: number, isDeferred: boolean) {
    return html?.scripts.findIndex((script, index) => index >= startIndex && script.isDeferred === isDeferred) ?? -1;
  }

  /** Parses up to the end of script `scriptIndex`, and runs it after a microtask checkpoint. */
  function parseScript(scriptIndex: number) {
    insertNodes(html!.scripts[scriptIndex].nodeCount);
    runAfterMicrotasks(() => {
      runScript(scriptIndex);
      queueParser(scriptIndex + 1);
    });
  }

  /** The parser may yield after each script, so each continuation of it is a task. */
  function queueParser(startIndex: number) {
    const scriptIndex = findScript(startIndex, false);
    if (scriptIndex >= 0) return ops.queuePageTask("script", () => parseScript(scriptIndex), scriptIndex);
    ops.queuePageTask("parser", () => {
      insertNodes(Infinity);
      runAfterMicrotasks(() => changeReadyState("interactive", () => queueDeferredScript(0)));
    });
  }

  function queueDeferredScript(startIndex: number) {
    const scriptIndex = findScript(startIndex, true);
    if (scriptIndex < 0) {
      return ops.queuePageTask("DOMContentLoaded", () =>
        fireTrustedEvent(getNodes().document, "DOMContentLoaded", true, queueLoad),
      );
    }
    const runDeferredScript = () => {
      runScript(scriptIndex);
      queueDeferredScript(scriptIndex + 1);
    };
    ops.queuePageTask("script", runDeferredScript, scriptIndex);
  }

  function queueLoad() {
    const firePageShow = () => fireTrustedEvent(globalThis, "pageshow", true, () => queueClick(0));
    const fireLoad = () => fireTrustedEvent(globalThis, "load", false, firePageShow);
    ops.queuePageTask("load", () => changeReadyState("complete", fireLoad));
  }

  function queueClick(clickIndex: number) {
    if (clickIndex === clicks.length) return;
    ops.queueClick(clickIndex, () => {
      const matches = getNodes().findMatches(getNodes().document, clicks[clickIndex]);
      if (!matches) ops.rejectClick(clickIndex, "is not a valid selector");
      if (matches.length === 0) ops.rejectClick(clickIndex, "matches no element when the user clicks");
      queueClick(clickIndex + 1);
      getNodes().clickAsUser(matches[0]);
    });
  }

  function startLoading() {
    hasStarted = true;
    const scriptIndex = findScript(0, false);
    if (scriptIndex >= 0) parseScript(scriptIndex);
    else queueParser(0);
  }

  /** Starts the load events of a lone script, whose use of `name` is the first that can tell when they happen. */
  function observeLoading(name: string) {
    if (hasStarted) return;
    if (ops.hasFirstTaskEnded()) host.abortUnsupported(`${name} after the first task of a file that is not HTML`);
    startLoading();
  }

  return {
    isHtml: html !== null,
    startLoading,
    getReadyState() {
      observeLoading("readyState");
      return readyState;
    },
    /** Must be called when the window or a node gets a listener for `type`. */
    prepareForListener(type: string) {
      if (LOAD_EVENTS.includes(type)) observeLoading(type);
      if (clicks.length > 0 && POINTER_EVENT.test(type)) host.abortUnsupported(type);
    },
  };
};
