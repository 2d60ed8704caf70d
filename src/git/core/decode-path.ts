/** Converts a path in git, which can be any bytes, to text. */
import { isUtf8 } from 'node:buffer';

const escapeByte = (char: string): string => `\\x${char.charCodeAt(0).toString(16)}`;

const escapeBackslashes = (text: string): string =>
  text.replace(/\\(?=x(?:[89a-f][0-9a-f]|5c))/g, escapeByte);

/**
 * Decodes a path so that two different paths never give the same text. In a name that is not valid UTF-8,
 * each byte above ASCII is written like `\xe9`. A real backslash that would look like such an escape is
 * written `\x5c`.
 */
export function decodePath(buffer: Buffer, start?: number, end?: number): string {
  const text = buffer.toString('utf8', start, end);
  if (!/[\\\uFFFD]/.test(text)) return text;
  const bytes = buffer.subarray(start, end);
  if (isUtf8(bytes)) return escapeBackslashes(text);
  const names = bytes.toString('latin1').split('/');
  if (names.length > 1) return names.map((name) => decodePath(Buffer.from(name, 'latin1'))).join('/');
  return escapeBackslashes(bytes.toString('latin1')).replace(/[\x80-\xff]/g, escapeByte);
}
