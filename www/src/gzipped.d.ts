/** See build/embed-gzipped.ts. */
declare module "*?gzipped" {
  const base64: string;
  export default base64;
}
