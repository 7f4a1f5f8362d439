// The core counts UTF-8 bytes, and the editor UTF-16 code units.

import type { Span } from "../core/protocol";

export const toByteOffset = (text: string, position: number) =>
  new TextEncoder().encode(text.slice(0, position)).length;

/** Converts byte offsets of one text to editor positions. */
export class PositionIndex {
  /** The position of the character that holds each byte, and then that of the end. */
  private readonly positions: Uint32Array;

  constructor(text: string) {
    const bytes = new TextEncoder().encode(text);
    this.positions = new Uint32Array(bytes.length + 1);
    let position = 0;
    bytes.forEach((byte, offset) => {
      const isContinuationByte = (byte & 0xc0) === 0x80;
      this.positions[offset] = isContinuationByte ? this.positions[offset - 1] : position;
      // A sequence of four bytes is a surrogate pair.
      if (!isContinuationByte) position += byte >= 0xf0 ? 2 : 1;
    });
    this.positions[bytes.length] = position;
  }

  getPosition(byteOffset: number): number {
    return this.positions[Math.min(byteOffset, this.positions.length - 1)];
  }

  getRange(span: Span): { from: number; to: number } {
    return { from: this.getPosition(span.start), to: this.getPosition(span.end) };
  }
}
