import type { ConfigReader } from './reader.js';

export const CONFIG_READERS: readonly ConfigReader[] = [];
