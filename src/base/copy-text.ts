/** A slice of a text keeps all of that text in memory, so a part that is kept for long should be copied. */

/** Returns an equal text that is not a slice of a longer one. Joining two parts always makes a new string. */
export const copyText = (text: string): string => [text.slice(0, 1), text.slice(1)].join('');
