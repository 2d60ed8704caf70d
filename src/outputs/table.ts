import type { Format } from '../model/format.js';
import type { Output } from './output.js';

/** Each is loaded only when it is asked for. */
export const OUTPUTS: Readonly<Record<Format, () => Promise<{ output: Output }>>> = {
  text: () => import('./text.js'),
  json: () => import('./json.js'),
  csv: () => import('./csv.js'),
  md: () => import('./markdown.js'),
  html: () => import('./html/page.js'),
  sarif: () => import('./sarif.js'),
};
