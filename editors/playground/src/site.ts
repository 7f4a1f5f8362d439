// The constants that `scripts/build.ts` computes.

import type { Catalog, Program } from "./core/protocol";

export interface Example {
  title: string;
  program: Program;
}

export interface Site extends Catalog {
  moduleFileName: string;
  workerFileName: string;
  /** The site opens on the first. */
  examples: Example[];
}

declare const SITE: Site;
export const site = SITE;
