import type { ConfigReader } from './reader.js';
import { runs } from './runs.js';
import { snapshots } from './snapshots.js';

export const CONFIG_READERS: readonly ConfigReader[] = [snapshots, runs];
