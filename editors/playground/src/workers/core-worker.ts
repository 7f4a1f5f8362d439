// Answers each request with one instance of the module, off the page's thread.

import { CoreInstance } from "../core/instance";
import type { WorkerMessage } from "../core/protocol";

let instance: CoreInstance | undefined;

onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
  instance ??= new CoreInstance(data.module);
  postMessage(instance.handleRequest(data.request));
};
