/** Makes text from users' files safe to print in a terminal or a CI log. */

/** Control characters, the separators of lines and paragraphs, and the characters that change the writing direction. */
// oxlint-disable-next-line no-control-regex
const UNPRINTABLE = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Writes a character as JSON would escape it, such as `\u001b`. */
export function toUnicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/**
 * Puts text on one line, and escapes whatever a terminal or a CI runner would act on: control characters,
 * characters that change the writing direction, and the commands that GitHub Actions and Azure Pipelines read from a
 * log, such as `::error`, `##[group]` and `##vso[task.complete]`.
 */
export function escapeForTerminal(text: string): string {
  return text
    .replace(/[\t\r\n]+/g, ' ')
    .replace(UNPRINTABLE, toUnicodeEscape)
    .replace(/(^|\s)::/g, '$1\\::')
    .replace(/##(vso)?\[/g, '##$1\\[');
}
