/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** It needs a browser, whose own encoder is many times quicker than btoa. @param {Uint8Array<ArrayBuffer>} bytes */
export async function toBase64(bytes) {
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(new Blob([bytes]));
  });
  if (typeof reader.result !== "string" || !reader.result) throw new RangeError("too large for this browser to save");
  return reader.result.replace(/^data:[^,]*,?/, "");
}
