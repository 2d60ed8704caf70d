import { demoFiles } from './demo-report.js';
import { metricsPage } from './metrics-page.js';
import { schemaFiles } from './schemas.js';

/** The text of each generated file, by its path from the root. */
export async function generatedFiles() {
  return { 'docs/metrics.md': metricsPage(), ...schemaFiles(), ...(await demoFiles()) };
}
