/** Gives the browser time to start the download before its URL is revoked. */
const REVOKE_DELAY_MS = 10_000;

export function downloadFile(fileName: string, contents: BlobPart, mimeType: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: mimeType }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_DELAY_MS);
}
