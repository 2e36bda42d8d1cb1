/** See build/embed-packed.ts. */
declare module "*?packed" {
  const base64: string;
  export default base64;
}
