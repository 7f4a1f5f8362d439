// A queue of requests to one Worker, which is replaced when it crashes, times out or computes an obsolete result.

import { site } from "../site";
import type { CoreRequest, CoreResponse, WorkerMessage } from "./protocol";

const RESPONSE_TIMEOUT_MS = 30_000;
/** A cancelled request that ends within this time costs less than a new Worker. */
const CANCEL_DELAY_MS = 150;

interface Job {
  request: CoreRequest;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

let modulePromise: Promise<WebAssembly.Module> | undefined;

/** Compiles the module once for all Workers. After a failure, the next call tries again. */
function loadModule(): Promise<WebAssembly.Module> {
  modulePromise ??= WebAssembly.compileStreaming(fetch(site.moduleFileName)).catch((error: unknown) => {
    modulePromise = undefined;
    throw error;
  });
  return modulePromise;
}

export class WorkerClient {
  private worker: Worker | undefined;
  private queuedJobs: Job[] = [];
  private runningJob: Job | undefined;
  private timeoutTimer: number | undefined;

  /** Resolves to the result of `request`. Rejects with a message for the user, or when `signal` aborts. */
  sendRequest(request: CoreRequest, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const job = { request, resolve, reject };
      signal?.addEventListener("abort", () => this.cancelJob(job));
      this.queuedJobs.push(job);
      void this.startNextJob();
    });
  }

  private cancelJob(job: Job): void {
    const message = "The request was cancelled.";
    job.reject(new Error(message));
    this.queuedJobs = this.queuedJobs.filter((queuedJob) => queuedJob !== job);
    // While the module loads, the Worker is not busy with this job.
    if (job !== this.runningJob || this.timeoutTimer === undefined) return;
    setTimeout(() => job === this.runningJob && this.failJob(message), CANCEL_DELAY_MS);
  }

  private async startNextJob(): Promise<void> {
    if (this.runningJob) return;
    const job = this.queuedJobs.shift();
    if (!job) return;
    this.runningJob = job;
    try {
      const worker = (this.worker ??= this.createWorker());
      const module = await loadModule();
      if (job !== this.runningJob) return;
      worker.postMessage({ module, request: job.request } satisfies WorkerMessage);
    } catch (error) {
      if (job === this.runningJob) this.failJob(`The engine could not be loaded (${String(error)}).`);
      return;
    }
    const message = `The program was stopped after ${RESPONSE_TIMEOUT_MS / 1000} seconds without a result.`;
    this.timeoutTimer = window.setTimeout(() => this.failJob(message), RESPONSE_TIMEOUT_MS);
  }

  private createWorker(): Worker {
    const worker = new Worker(site.workerFileName);
    worker.onmessage = ({ data }: MessageEvent<CoreResponse>) => this.finishJob(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.failJob(`The engine crashed (${event.message || "its Worker did not start"}).`);
    };
    return worker;
  }

  private failJob(message: string): void {
    this.finishJob({ error: message, isFatal: true });
  }

  private finishJob(response: CoreResponse): void {
    clearTimeout(this.timeoutTimer);
    this.timeoutTimer = undefined;
    if ("result" in response) {
      this.runningJob?.resolve(response.result);
    } else {
      this.runningJob?.reject(new Error(response.error));
      if (response.isFatal) {
        this.worker?.terminate();
        this.worker = undefined;
      }
    }
    this.runningJob = undefined;
    void this.startNextJob();
  }
}
