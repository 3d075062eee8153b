/** The bytes of lowercase hexadecimal digits. What the CPU needs is stored so, as an AudioWorklet cannot read base64. */
export function bytesOfHex(digits: string): Uint8Array<ArrayBuffer> {
  // "0" is character 48, and "a" is 97.
  const valueAt = (place: number): number => (digits.charCodeAt(place) - 48) % 39;
  return new Uint8Array(digits.length / 2).map((_, place) => 16 * valueAt(2 * place) + valueAt(2 * place + 1));
}
