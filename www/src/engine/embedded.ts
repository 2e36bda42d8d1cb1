/** The content of a `?gzipped` import. */
export function unpackEmbedded(base64: string): Promise<ArrayBuffer> {
  const binary = atob(base64);
  const packed = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
