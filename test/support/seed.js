import fc from 'fast-check';

// A fixed seed keeps CI repeatable. Set FC_SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.FC_SEED ?? 20260714) });
