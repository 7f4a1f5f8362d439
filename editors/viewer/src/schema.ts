// Generated from src/view by `UPDATE_SCHEMA=1 cargo test --lib viewer_schema`.

export type LocationRow = [
  fileIndex: number,
  line: number,
  column: number,
  endLine: number,
  endColumn: number,
];

export type StepRow = [
  turn: number,
  clockMs: number,
  nodeIndex: number,
  runningItem: number | null,
  topFrame: number | null,
  affectedItem: number | null,
  location: number | null,
  description: number,
];

export type ItemRow = [
  label: number,
  location: number | null,
  queueIndex: number,
  parentItem: number | null,
  waiterItem: number | null,
  enqueueStep: number,
  dequeueStep: number | null,
  startStep: number | null,
  endStep: number | null,
  delayMs: number | null,
  dueMs: number | null,
];

export type FrameRow = [
  name: number,
  location: number | null,
  callerFrame: number | null,
];

export type BadgeRow = [
  itemIndex: number,
  stepIndex: number,
  text: number,
];

export type OutputLineRow = [
  text: number,
  isError: boolean,
  stepIndex: number,
];

export type DivergenceRow = [
  stepIndex: number,
  otherTraceIndex: number,
  otherStepIndex: number,
  description: number,
];

export interface SourceFile {
  name: string;
  text: string;
}

export interface PhaseNode {
  name: string;
  isOnRing: boolean;
}

export interface QueueView {
  name: string;
  caption: string;
  colours: [string, string];
  isDrained: boolean;
  isAlwaysVisible: boolean;
  hasTimerLists: boolean;
}

export interface PackedTrace {
  orderIndex: number;
  slipMs: number;
  schedule: number;
  termination: number;
  isTruncated: boolean;
  steps: Array<StepRow>;
  items: Array<ItemRow>;
  itemsByQueue: Array<Array<number>>;
  frames: Array<FrameRow>;
  badges: Array<BadgeRow>;
  output: Array<OutputLineRow>;
  divergences: Array<DivergenceRow>;
}

export interface PageData {
  runtime: string;
  files: Array<SourceFile>;
  keywords: Array<string> | null;
  notices: Array<string>;
  nodes: Array<PhaseNode>;
  queues: Array<QueueView>;
  orderCount: number;
  initialTraceIndex: number;
  hidesFutureOutput: boolean;
  traces: Array<PackedTrace>;
  texts: Array<string>;
  locations: Array<LocationRow>;
}
